import pytest

from ratchet.errors import RatchetError
from ratchet.files import blocks, text

BEGIN, END = "<!-- ratchet map: begin -->", "<!-- ratchet map: end -->"
SAVED = [
    b"# Mine\n",
    b"no final newline",
    b"gap already\n\n",
    "\ufeffcafé\r\nsecond\r\n".encode(),
    "\ufeffcafé\r\n".encode("utf-16-le"),
    "\ufeffcafé\n".encode("utf-16-be"),
    b"caf\xe9 \x81\r\n\x1a",
    b"mixed\r\nends\nhere\r",
    b"\xef\xbb\xbf",
]


@pytest.mark.parametrize("data", SAVED)
def test_a_block_comes_and_goes_and_leaves_every_other_byte(tmp_path, data):
    path = tmp_path / "NOTES.md"
    path.write_bytes(data)
    assert blocks.read_block(data, path, "map") is None
    assert blocks.put(path, "map", "first\n")
    assert blocks.put(path, "map", "né\n\nsecond\n")
    assert not blocks.put(path, "map", "né\n\nsecond\n")
    assert blocks.read_block(path.read_bytes(), path, "map") == "né\n\nsecond\n"
    assert text.decode(path.read_bytes()).endswith(f"{BEGIN}\nné\n\nsecond\n{END}\n")
    assert blocks.without_block(path.read_bytes(), path, "map") == data
    assert blocks.without_block(data, path, "map") == data


def test_a_block_stays_where_it_was_moved_and_takes_the_files_line_ends(tmp_path):
    path = tmp_path / "NOTES.md"
    path.write_bytes(f"above\r\n{BEGIN}\r\nold\r\n{END}\r\nbelow".encode())
    blocks.put(path, "map", "a\nb")
    assert path.read_bytes() == f"above\r\n{BEGIN}\r\na\r\nb\r\n{END}\r\nbelow".encode()
    assert blocks.without_block(path.read_bytes(), path, "map") == b"above\r\nbelow"


def test_a_file_that_is_only_a_block_is_empty_without_it(tmp_path):
    path = tmp_path / "new" / ".env.example"
    blocks.put(path, "keys", "KEY=")
    assert path.read_text() == "# ratchet keys: begin\nKEY=\n# ratchet keys: end\n"
    assert blocks.without_block(path.read_bytes(), path, "keys") == b""


@pytest.mark.parametrize("marks", [[BEGIN], [END], [END, BEGIN], [BEGIN, END, BEGIN, END]])
def test_marks_that_do_not_pair_are_refused(tmp_path, marks):
    path = tmp_path / "NOTES.md"
    path.write_text(saved := "\nmine\n".join([*marks, ""]))
    with pytest.raises(RatchetError, match="Put them right"):
        blocks.put(path, "map", "new")
    assert path.read_text() == saved
