"""Turn bytes into text. common/user_files.py makes the same call, and a test compares the two."""

import codecs

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp932", "gb18030", "cp949", "big5", "mac-roman"),
)


def decode(data: bytes, *, is_cut: bool = False) -> tuple[str, str]:
    """The text, and its encoding as an outline gives it."""
    encoding = _encoding(data)
    text = codecs.getincrementaldecoder(encoding)("replace").decode(data, final=not is_cut)
    if encoding in ("utf-8-sig", "utf-16", "utf-32"):
        return text, f"{encoding} with a byte order mark"
    if encoding.startswith("utf"):
        return text, encoding
    if data.isascii():
        return text, "utf-8"
    return text, f"not utf-8; read as {encoding}, which is a guess (save it as UTF-8 to be sure)"


def _encoding(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False
    )
    # It names none for text that has control characters, such as a log in colour.
    return found["encoding"] or "utf-8"
