"""What a program can read in a task's inputs without looking at them."""

import os
import re
import subprocess
import zipfile

import pymupdf
from PIL import Image


def stored_words(folder):
    """File names, text layers and metadata."""
    texts = (f"{path.stem} {_stored_in(path)}" for path in sorted(folder.iterdir()))
    return " ".join(texts).replace("_", " ")


def ocr(path, page=0):
    if path.suffix == ".pdf":
        with pymupdf.open(path) as pdf:
            picture = pdf[page].get_pixmap(dpi=170, colorspace="gray").tobytes("pgm")
    else:
        picture = path.read_bytes()
    single_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}
    command = ["tesseract", "-", "-", "--psm", "11"]
    run = subprocess.run(command, input=picture, env=single_thread, capture_output=True, check=True)
    return run.stdout.decode()


def quoted(facts, text):
    """The facts that the text gives whole, with or without thousands separators."""
    plain = text.replace(",", "")
    return [f for f in facts if re.search(rf"(?i)(?<![\w.]){re.escape(str(f))}(?!\.?\d)", plain)]


def _stored_in(path):
    if path.suffix == ".csv":
        return path.read_text("utf-8").replace(",", " ")
    if path.suffix in (".eml", ".json", ".txt"):
        return path.read_text("utf-8")
    if path.suffix == ".pdf":
        with pymupdf.open(path) as pdf:
            return " ".join([str(pdf.metadata), *(page.get_text() for page in pdf)])
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as package:
            markup = " ".join(package.read(name).decode() for name in package.namelist())
        return re.sub(r"<[^>]*>", " ", markup)
    with Image.open(path) as image:
        return f"{image.info} {dict(image.getexif())}"
