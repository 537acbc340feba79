import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratchet.files import text

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_file_reads_the_same_however_it_was_saved(encoding):
    assert text.decode("a = 'café'\r\nb\rc\n".encode(encoding)) == "a = 'café'\nb\nc\n"


@given(st.binary())
def test_any_bytes_decode(data):
    assert "\r" not in text.decode(data)


@given(st.text(st.characters()), st.integers(1, 30))
def test_one_line_is_one_line(words, width):
    line = text.one_line(words, width)
    assert len(line.splitlines()) <= 1
    assert len(line) <= width
    assert b"\x1b" not in line.encode()


def test_styles_and_direction_overrides_are_spelt_out():
    assert text.printable("\x1b[31m\u202ea\r\n\tb") == "\\x1b[31m\\u202ea\n\tb"
