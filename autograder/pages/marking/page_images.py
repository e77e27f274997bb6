"""Draw the PDF or the picture on standard input as images in a directory. Neither library has a script engine."""

import io
import sys
from pathlib import Path

import msgspec
from msgspec import Struct

from autograder.findings import printable
from coursekit.files import write_whole

INDEX = "pages.json"
MAX_PAGES = 30
LONGER_SIDE = 1400  # pixels
MAX_TEXT = 10_000  # characters of a page
MAX_MEMORY = 2 << 30  # bytes
PICTURE_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF", "AVIF", "HEIF")
PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".avif", ".heic", ".heif")


class Drawn(Struct):
    texts: list[str]  # of each page that is drawn
    count: int  # of all its pages


def main(directory: Path, suffix: str) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    directory.mkdir(parents=True, exist_ok=True)
    draw = _draw_picture if suffix in PICTURE_SUFFIXES else _draw_pdf
    write_whole(directory / INDEX, msgspec.json.encode(draw(sys.stdin.buffer.read(), directory)))


def _draw_pdf(content: bytes, directory: Path) -> Drawn:
    import pypdfium2

    document = pypdfium2.PdfDocument(content)
    texts = []
    for number in range(min(len(document), MAX_PAGES)):
        page = document[number]
        picture = page.render(scale=LONGER_SIDE / max(page.get_size())).to_pil()
        picture.save(directory / f"{number}.png", compress_level=1)
        texts.append(printable(page.get_textpage().get_text_bounded(), MAX_TEXT))
    return Drawn(texts, len(document))


def _draw_picture(content: bytes, directory: Path) -> Drawn:
    from PIL import Image, ImageOps
    from pillow_heif import register_heif_opener

    register_heif_opener()
    with Image.open(io.BytesIO(content), formats=PICTURE_FORMATS) as picture:
        picture.thumbnail((LONGER_SIDE, LONGER_SIDE))
        upright = ImageOps.exif_transpose(picture).convert("RGBA")  # a phone records its rotation apart from the pixels
        upright.save(directory / "0.png", compress_level=1)
        return Drawn([""], picture.n_frames if picture.format == "TIFF" else 1)  # type: ignore[attr-defined]


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
