"""Small PDFs, written byte by byte: typed pages, pictures of pages, and a locked file."""

import struct
import tempfile
import zlib
from pathlib import Path
from typing import NamedTuple

from liteparse import LiteParse

_FILE_ID = b"0123456789abcdef"


class Page(NamedTuple):
    """`typed` is in the text layer. `scanned` is only in a picture. `hidden` is typed unseen."""

    typed: str = ""
    scanned: str = ""
    hidden: str = ""


def write(path, *pages):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(document(pages))
    return path


def document(pages, *, locked=False):
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b""]

    def add(body):
        objects.append(body)
        return b"%d 0 R" % len(objects)

    font = add(b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>")
    kids = []
    for page in pages:
        drawing, pictures = b"", b""
        if page.scanned:
            drawing = b"q 612 0 0 792 0 -200 cm /I Do Q "
            pictures = b"/XObject<</I %s>>" % add(_picture_of(page.scanned))
        drawing += _lines(page.typed, mode=0, top=740) + _lines(page.hidden, mode=3, top=540)
        kids.append(
            add(
                b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %s"
                b"/Resources<</Font<</F %s>>%s>>>>" % (add(_stream(b"", drawing)), font, pictures)
            )
        )
    objects[1] = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(kids), b" ".join(kids))
    lock = b"/Encrypt %s" % add(_lock()) if locked else b""

    data, index = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    trailer = b"<</Size %d/Root 1 0 R/ID[(%s)(%s)]%s>>" % (size, _FILE_ID, _FILE_ID, lock)
    ending = b"xref\n0 %d\n%strailer\n%s\nstartxref\n%d\n" % (size, index, trailer, len(data))
    return data + ending + b"%%EOF\n"


def _lines(text, *, mode, top):
    shown = (b"<%s> Tj T*" % line.encode("cp1252").hex().encode() for line in text.splitlines())
    return b"BT /F 14 Tf %d Tr 20 TL 60 %d Td %s ET " % (mode, top, b" ".join(shown))


def _stream(keys, data):
    packed = zlib.compress(data)
    return b"<<%s/Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (keys, len(packed), packed)


def _picture_of(text):
    """A page of this text, rendered. A PDF takes a PNG's rows as they are, with alpha as an ink."""
    with tempfile.TemporaryDirectory() as folder:
        typed = write(Path(folder, "typed.pdf"), Page(text))
        (shot,) = LiteParse(quiet=True).screenshot(typed)
    png, at, rows = shot.image_bytes, 8, b""
    while at < len(png):
        size, kind = struct.unpack_from(">I4s", png, at)
        rows += png[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    keys = (
        b"/Subtype/Image/Width %d/Height %d/BitsPerComponent 8/ColorSpace/DeviceCMYK"
        b"/Decode[1 0 1 0 1 0 1 0]/DecodeParms<</Predictor 15/Colors 4/Columns %d>>"
    )
    return _stream(keys % (shot.width, shot.height, shot.width), zlib.decompress(rows))


def _lock():
    """The standard security handler. The empty password does not match, so no page is reached."""
    return b"<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>" % (b"11" * 32, b"22" * 32)
