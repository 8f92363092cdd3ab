"""An input is read once across runs, and again as soon as it may have changed."""

import hashlib
import json
import os

import pytest

from pytest_mka.store import digests
from pytest_mka.store.digests import DigestCache


@pytest.fixture
def drawing(tmp_path):
    (path := tmp_path / "drawing.pdf").write_bytes(b"one")
    return path


@pytest.fixture
def settled(monkeypatch):
    monkeypatch.setattr(digests, "_SETTLED_NS", -(10**9))


def remembered(path):
    first = DigestCache(path.parent)
    first.of({"a": path})
    first.save()
    return DigestCache(path.parent)


def sha256(content):
    return {"a": hashlib.sha256(content).hexdigest()}


def test_an_unchanged_file_is_not_read_again(drawing, settled, monkeypatch):
    later = remembered(drawing)
    monkeypatch.delattr(digests, "file_digest")
    assert later.of({"a": drawing}) == sha256(b"one")


def test_an_edit_that_keeps_the_size_and_the_date_is_seen(drawing, settled):
    known, before = remembered(drawing), drawing.stat()
    while drawing.stat().st_ctime_ns == before.st_ctime_ns:
        drawing.write_bytes(b"two")
    os.utime(drawing, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert known.of({"a": drawing}) == sha256(b"two")


def test_a_file_that_was_just_written_is_not_remembered(drawing, monkeypatch):
    monkeypatch.setattr(digests, "_SETTLED_NS", 3600 * 10**9)
    remembered(drawing)
    assert not drawing.with_name(".digests").exists()


@pytest.mark.parametrize("junk", [None, 3, [], ["digest"], {"a": 1}])
def test_a_damaged_cache_is_ignored(drawing, junk):
    for known in (junk, {str(drawing): junk}):
        drawing.with_name(".digests").write_text(json.dumps(known))
        assert DigestCache(drawing.parent).of({"a": drawing}) == sha256(b"one")
