"""Users' files and standard input: endless, in a legacy encoding, or in two encodings at once."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratchet.errors import RatchetError
from ratchet.files import inputs, marks, text, user_files

WESTERN = ["café", "é", "£5", "€", "Größe ändern", "It\u2019s…", "São João", "½ ± 1°", "« été »"]
JAPANESE = ["ログイン画面を直す", "テストを追加する", "検索機能の改善"]


class Endless(io.RawIOBase):
    def __init__(self, piece):
        self.piece = piece

    def read(self, size):
        return self.piece * (size // len(self.piece))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_files_read_right(encoding):
    for words in WESTERN:
        for source in (words, f"{words}\n", f'{{"title": "{words}"}}\n'):
            assert inputs.as_text(source.encode(encoding), "x") == source


@pytest.mark.parametrize("title", JAPANESE)
def test_shift_jis_reads_right(title):
    source = json.dumps({"title": title}, ensure_ascii=False)
    assert inputs.as_text(source.encode("shift_jis"), "x") == source


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_the_library_reads_utf8_as_utf8(source):
    assert text.decode(source.encode()) == text.decode(source.encode())


def test_a_stray_byte_in_utf8_names_its_line():
    with pytest.raises(RatchetError, match="notes: line 2 is not UTF-8"):
        inputs.as_text("café\n".encode() + "It\u2019s\n".encode("cp1252"), "notes")


def test_an_endless_file_is_refused():
    with pytest.raises(RatchetError, match="/dev/zero goes on for more than 64 MB"):
        inputs.read_text("/dev/zero")


@pytest.mark.parametrize("piece", [b"\0", b"\n", b"y"])
def test_a_stream_that_never_gives_a_line_is_refused(piece):
    with pytest.raises(RatchetError, match="goes on for more than"):
        next(inputs.lines(Endless(piece), "x"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_lines_keep_their_numbers_across_chunks(monkeypatch, encoding):
    monkeypatch.setattr(inputs, "_CHUNK_BYTES", 17)
    stream = io.BytesIO(("un café\r\n\r\n" * 20 + "end").encode(encoding))
    wanted = [(number, "un café") for number in range(1, 41, 2)]
    assert list(inputs.lines(stream, "x")) == [*wanted, (41, "end")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "cp1252", "cp932"])
def test_appending_keeps_the_encoding(tmp_path, encoding):
    words = JAPANESE[0] if encoding == "cp932" else "café"
    mark = "\ufeff" if encoding.startswith("utf") else ""
    path = tmp_path / "notes.md"
    path.write_bytes(f"{mark}{words}\r\n".encode(encoding))
    user_files.append(path, f"{words}\n", blank_lines=0)
    assert path.read_bytes() == f"{mark}{words}\r\n{words}\r\n".encode(encoding)


@pytest.mark.parametrize("link", ["a", "a/b", "a/b/c"])
def test_no_link_on_the_way_to_a_file_is_followed(tmp_path, link):
    (tmp_path / link).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / link).symlink_to(tmp_path)
    with pytest.raises(RatchetError, match=f"{link} is not a"):
        user_files.inside(tmp_path, "a/b/c")


def test_old_marks_are_recognised():
    assert marks.has_block("<!-- ratchet agents: written once by `ratchet init` -->", "agents")
    assert marks.is_signed("#!/bin/sh\n# Written by `ratchet install link`.\n", "install link")
    assert marks.is_signed("# Ratchet log: src\n", "torque")
    assert not marks.is_signed("# Ratchet log: src\n", "simulate")


def test_one_nul_does_not_make_a_file_utf16():
    source = "# Memory\n\n- Café is slow (#1)\0\n"
    assert inputs.as_text(source.encode(), "x") == source
