"""Build variants of tasks from seeds, or rebuild the originals."""

import itertools
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml
from yaml.representer import SafeRepresenter

from pytest_mka.authoring.builders import Builder, BuildFailed
from pytest_mka.common.errors import FileError, writing
from pytest_mka.common.text import digest, slug
from pytest_mka.common.user_files import read_text
from pytest_mka.tasks.layout import task_file_in
from pytest_mka.tasks.reader import read_task
from pytest_mka.tasks.task import Task

PUBLISHED_SEED = 1
_SEEDS = range(PUBLISHED_SEED + 1, 2**31)  # Every common random generator takes these.


@dataclass(frozen=True)
class Variant:
    builder: Builder
    original: Task
    seed: int
    label: str
    out: Path

    @property
    def id(self) -> str:
        return f"{self.original.id}-{self.label}"

    @property
    def folder(self) -> Path:
        *groups, name = map(slug, self.original.id.split("/"))
        return self.out.joinpath(*groups, f"{name}-{self.label}")

    def is_built(self) -> bool:
        """Anything else in its place is somebody's work, and an error."""
        if not self.folder.exists() and not self.folder.is_symlink():
            return False
        if (file := task_file_in(self.folder)) and read_task(file).id == self.id:
            return True
        raise FileError(self.folder, f"this is not {self.id}. Move it, or choose another --out.")

    def build(self) -> None:
        with _scratch_beside(self.folder) as scratch:
            built = self.builder.build(self.seed, scratch / self.folder.name)
            family = self.original.family or self.original.id
            keys = {"id": self.id, "family": family, "domain": self.original.domain}
            _set_keys(built.file, keys, f"Built by `mka generate` from seed {self.seed}.")
            read_task(built.file)
            built.file.parent.rename(self.folder)


@dataclass(frozen=True)
class Rebuild:
    """The published seed, in the task's own folder."""

    builder: Builder
    seed: int = PUBLISHED_SEED

    @property
    def id(self) -> str:
        return f"{self.builder.folder.parent.name}/{self.builder.folder.name}"

    def build(self) -> None:
        """Replace each file and folder that the build writes, and leave the others alone."""
        home = self.builder.folder
        with _scratch_beside(home) as scratch:
            built = self.builder.build(self.seed, scratch / "new" / home.name)
            (scratch / "old").mkdir()
            for new in list(built.file.parent.iterdir()):
                old = home / new.name
                if new.is_file() and old.is_file() and new.read_bytes() == old.read_bytes():
                    continue
                if old.exists():
                    old.rename(scratch / "old" / old.name)
                new.rename(old)


Job = Variant | Rebuild


def derived_variants(builder: Builder, suite_seed: int, number: int, out: Path) -> list[Variant]:
    """Asking for more variants, or for other tasks too, changes none of the first ones."""
    original = builder.original()
    # Ids end up in shared results, so they name the suite without spelling out its seed.
    suite = digest("suite", suite_seed, length=6)
    seeds = itertools.islice(_seeds(suite_seed, original.id), number)
    return [
        Variant(builder, original, seed, f"{suite}-{index:02}", out)
        for index, seed in enumerate(seeds, 1)
    ]


def exact_variant(builder: Builder, seed: int, out: Path) -> Variant:
    return Variant(builder, builder.original(), seed, f"seed-{seed}", out)


def still_to_build(variants: Sequence[Variant]) -> list[Variant]:
    """Every clash is found here, before anything is written."""
    taken: dict[Path, Variant] = {}
    for variant in variants:
        if (first := taken.setdefault(variant.folder, variant)) is not variant:
            problem = f"its id is too like that in {first.original.file}. Change one of them."
            raise FileError(variant.original.file, problem)
    return [variant for variant in variants if not variant.is_built()]


def build_all(jobs: Sequence[Job], processes: int) -> Iterator[tuple[Job, BuildFailed | None]]:
    """Each job as it ends. One that fails does not stop the others."""
    # Each thread only waits for the process of one build.
    pool = ThreadPoolExecutor(processes)
    try:
        futures = {pool.submit(job.build): job for job in jobs}
        for future in as_completed(futures):
            failure = future.exception()
            if failure is not None and not isinstance(failure, BuildFailed):
                raise failure
            yield futures[future], failure
    finally:
        pool.shutdown(cancel_futures=True)


def _seeds(suite_seed: int, task_id: str) -> Iterator[int]:
    seen = set()
    for draw in itertools.count():
        seed = _SEEDS[int(digest(suite_seed, task_id, draw), 16) % len(_SEEDS)]
        if seed not in seen:
            seen.add(seed)
            yield seed


@contextmanager
def _scratch_beside(folder: Path) -> Iterator[Path]:
    """On the same disk, so that a rename is atomic; hidden, so that pytest never collects it."""
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".building-", dir=folder.parent) as scratch:
            yield Path(scratch)


def _set_keys(file: Path, keys: Mapping[str, str], comment: str) -> None:
    """Edit the tree of nodes, where `1.10` and `no` stay as they were typed."""
    documents = yaml.compose_all(read_text(file), yaml.SafeLoader)
    tree = next(node for node in documents if isinstance(node, yaml.MappingNode))
    ours = SafeRepresenter(sort_keys=False).represent_dict(keys)
    tree.value = [*ours.value, *(pair for pair in tree.value if pair[0].value not in keys)]
    text = yaml.serialize(tree, allow_unicode=True, width=96)
    file.write_text(f"# {comment}\n{text}", encoding="utf-8")
