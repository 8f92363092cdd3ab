"""The stored words of an input folder that also holds plain text files."""

import shutil

from without_eyes import stored_words

PLAIN = ("*.csv", "*.eml", "*.json", "*.txt")


def all_words(folder, scratch):
    documents = shutil.copytree(folder, scratch / "input", ignore=shutil.ignore_patterns(*PLAIN))
    plain = (path for pattern in PLAIN for path in folder.glob(pattern))
    return " ".join([stored_words(documents), *(f"{p.stem} {p.read_text('utf-8')}" for p in plain)])
