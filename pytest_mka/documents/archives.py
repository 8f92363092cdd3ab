"""Files that are only listed or named: archives, and types that we do not know."""

import tarfile
import zipfile
from collections.abc import Iterator
from itertools import islice

from . import limits
from .containers import ZIP_FAULTS
from .description import Description, Part
from .document import Document
from .errors import Unreadable
from .office_text.wording import count, quote, when


class Archive(Document):
    def describe(self) -> Description:
        try:
            members = list(islice(self._members(), limits.ZIP_MEMBERS + 1))
        except (tarfile.TarError, OSError, *ZIP_FAULTS) as error:
            raise Unreadable(f"it is corrupt: the archive cannot be listed ({error})") from error
        if len(members) > limits.ZIP_MEMBERS:
            raise Unreadable(f"it holds over the limit of {limits.ZIP_MEMBERS:,} members")
        outline = [
            f"{count(len(members), 'member')}, {sum(size for _, size, _ in members):,} bytes",
            "to see inside a member, extract it and inspect that",
        ]
        lines = [f"{quote(name)} {size:,} bytes{remark}" for name, size, remark in members]
        names = "\n".join(name for name, _, _ in members)
        return Description(self.format.label, outline, [Part("members", "", lines, names)])

    def has_unread_words(self) -> bool:
        return True

    def _members(self) -> Iterator[tuple[str, int, str]]:
        if self.format.name == "zip":
            with zipfile.ZipFile(self.path) as archive:
                for entry in archive.infolist():
                    yield entry.filename, entry.file_size, when(entry.flag_bits & 1, ", encrypted")
            return
        with tarfile.open(self.path) as tar:
            for member in tar:
                # Listing a tar means expanding it.
                if member.offset_data + member.size > limits.EXPANDED_BYTES:
                    allowed = limits.EXPANDED_BYTES // limits.MEGABYTE
                    raise Unreadable(f"it expands beyond the limit of {allowed} MB")
                link = when(member.linkname, f", a link to {quote(member.linkname)}")
                yield member.name, member.size, link


class Unknown(Document):
    def describe(self) -> Description:
        with self.path.open("rb") as file:
            start = file.read(32)
        return Description("unknown type", [f"binary data that starts {start!r}"], [])

    def has_unread_words(self) -> bool:
        return True

    def note(self) -> str:
        return "we have no reader for this type of file, which says nothing about its quality"
