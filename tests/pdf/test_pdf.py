"""`ratchet pdf`, with the real liteparse and the system's OCR data."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ratchet.errors import RatchetError
from ratchet.pdf import ocr_data
from tests.hosts.offline import unshare
from tests.support import pdfs
from tests.support.pdfs import Page
from tests.support.run import ROOT, ok, ratchet, ratchet_process, spawn


def prose(subject):
    """More than `ocr_min_chars` of it."""
    return "\n".join([f"The {subject} must be checked before the valve is opened."] * 5)


def read(*args):
    """The summary, and each page's text by its marker."""
    summary = ok("pdf", *args, "--json").json
    return summary, sections(summary["path"])


def sections(path):
    parts = re.split(r"^--- page (.*) ---$", Path(path).read_text(encoding="utf-8"), flags=re.M)
    return {mark: text.strip() for mark, text in zip(parts[1::2], parts[2::2], strict=True)}


def refusal(*args, code=1):
    ran = ratchet("pdf", *args)
    assert (ran.code, ran.out, ran.err.count("\n")) == (code, "", 1), ran.err
    return ran.err


@pytest.fixture
def manual(scratch):
    pdfs.write("manual.pdf", *(Page(prose(part)) for part in ("pump", "seal", "motor", "filter")))
    return "manual.pdf"


@pytest.fixture
def configure(state):
    state.mkdir()
    return lambda line: (state / "config.toml").write_text(f"[pdf]\n{line}\n")


@pytest.fixture
def english():
    try:
        return Path(ocr_data.folder("eng"), "eng.traineddata")
    except RatchetError as error:
        pytest.skip(str(error))


@pytest.fixture
def no_ocr_data(scratch, monkeypatch):
    folder = scratch / "tessdata"
    folder.mkdir()
    monkeypatch.setenv("TESSDATA_PREFIX", str(folder))
    return folder


def test_the_text_goes_to_a_file_and_never_to_the_terminal(manual, state, scratch, no_ocr_data):
    ran = ok("pdf", manual)
    path = state / "out" / "pdf" / "manual.txt"
    parts = [prose(part) for part in ("pump", "seal", "motor", "filter")]
    assert sections(path) == dict(zip("1234", parts, strict=True))
    assert (
        ran.out == f"pages: 1-4 of 4\nocr: no\ncharacters: {sum(map(len, parts))}\ntext: {path}\n"
    )
    assert (ran.err, list((scratch / "tmp").iterdir())) == ("", [])


@pytest.mark.parametrize("written", ["1-2,4", " 4, 2 - 2,1\u20132"])
def test_pages_keep_their_numbers(manual, written):
    summary, pages = read(manual, "--pages", written)
    assert Path(summary["path"]).name == "manual-p1-2,4.txt"
    assert (summary["pages"], summary["total_pages"]) == ([1, 2, 4], 4)
    assert pages == {"1": prose("pump"), "2": prose("seal"), "4": prose("filter")}


def test_a_long_book_is_read_to_its_end(configure):
    configure("ocr_min_chars = 0")
    pdfs.write("book.pdf", *(Page(f"leaf {number}") for number in range(1, 1101)))
    assert read("book.pdf")[1]["1100"] == "leaf 1100"
    odd = ",".join(map(str, range(1, 1100, 2)))
    assert read("book.pdf", "--pages", odd)[1]["1099"] == "leaf 1099"


@pytest.mark.slow
def test_text_scanned_and_mixed_files_are_read_with_no_network(english, scratch):
    if not shutil.which("unshare") or spawn([*unshare(), "true"]).code:
        pytest.skip("no network namespace can be made here")
    typed, scan = Page(prose("pump")), Page(scanned="Replace the gasket every spring.")
    stamped = scan._replace(typed="Received Il1O0-77")
    for pages, ocr in [([typed], []), ([scan], [1]), ([typed, stamped, typed, scan], [2, 4])]:
        path = pdfs.write("in.pdf", *pages)
        ran = spawn([*unshare(), ROOT / "bin" / "ratchet", "pdf", path, "--json"])
        assert (ran.code, ran.err, ran.json["ocr_pages"]) == (0, "", ocr)
        found = sections(ran.json["path"])
        for number, page in enumerate(pages, 1):
            text = found[f"{number} (OCR)" if number in ocr else str(number)]
            assert page.typed in text
            assert page.scanned in " ".join(text.split())
    assert os.listdir(scratch / "home") == [".ratchet"]


def test_forced_ocr_reads_the_page_and_not_its_text_layer(english, monkeypatch):
    monkeypatch.setenv("PATH", "")  # No converter, such as ImageMagick, is needed.
    pdfs.write("old.pdf", Page(scanned="Replace the gasket.", hidden=prose("rnisread")))
    assert "gasket" not in read("old.pdf")[1]["1"]
    summary, pages = read("old.pdf", "--ocr", "--pages", "1")
    assert (Path(summary["path"]).name, summary["ocr"]) == ("old-p1-ocr.txt", True)
    assert pages == {"1 (OCR)": "Replace the gasket."}


@pytest.mark.slow
def test_the_threshold_and_the_languages_are_the_users(english, no_ocr_data, configure):
    for name in ("eng", "deu"):
        (no_ocr_data / f"{name}.traineddata").symlink_to(english)
    configure('ocr_min_chars = 1000\nocr_language = "deu+eng"')
    pdfs.write("figure.pdf", Page(prose("pump"), scanned="Replace the gasket."), Page())
    assert "ocr: yes, pages 1-2\n" in ok("pdf", "figure.pdf").out
    assert "gasket" in read("figure.pdf")[1]["1 (OCR)"]


def test_without_ocr_data_the_package_is_named_and_typed_pages_are_kept(manual, no_ocr_data):
    pdfs.write("scan.pdf", Page(scanned="gasket"))
    assert "tesseract" in refusal("scan.pdf")
    assert "tesseract" in refusal(manual, "--ocr")
    pdfs.write("mixed.pdf", Page("Title"), Page(prose("pump")))
    ran = ok("pdf", "mixed.pdf", "--json")
    assert re.fullmatch(r"ratchet: Text may be missing from page 1\. .*tesseract.*\n", ran.err)
    assert (ran.json["ocr"], ran.json["incomplete_pages"]) == (False, [1])
    assert sections(ran.json["path"]) == {
        "1 (little text, and no OCR)": "Title",
        "2": prose("pump"),
    }
    assert list(no_ocr_data.iterdir()) == []


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ('ocr_language = "eng"', "OCR of scan.pdf failed"),
        ('ocr_language = "eng+chi_sim"', "no OCR data for eng+chi_sim"),
        ('ocr_language = "en"', "not an OCR language"),
        ("ocr_timeout_s = 0", "timed out after 0 s. Ask for fewer --pages, or raise [pdf] ocr_t"),
        ("timeout_s = 0", "timed out after 0 s. Ask for fewer --pages, or raise [pdf] timeout_s"),
        ("max_file_bytes = 100", "too large"),
        ('extractor = "other"', "only PDF extractor"),
    ],
)
def test_a_limit_or_a_bad_setting_is_one_line(configure, no_ocr_data, scratch, setting, said):
    (no_ocr_data / "eng.traineddata").write_text("cut short")
    configure(setting)
    assert said in refusal(pdfs.write("scan.pdf", Page(scanned="gasket")))
    assert list((scratch / "tmp").iterdir()) == []


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (pdfs.document([Page("secret")], locked=True), "is encrypted"),
        (pdfs.document([Page("cut short")])[:200], "is damaged"),
        (pdfs.document([]), "is damaged"),
        (b"<html>Sign in to download</html>", "is not a PDF"),
        (b"", "is not a PDF"),
    ],
    ids=["encrypted", "cut", "no pages", "html", "empty"],
)
def test_a_bad_file_is_one_line(state, content, said):
    Path("bad.pdf").write_bytes(content)
    assert f"bad.pdf {said}" in refusal("bad.pdf")
    assert not (state / "out").exists()


def test_only_a_local_regular_file_is_opened():
    os.mkfifo("pipe.pdf")
    assert "not a regular file" in refusal("pipe.pdf")
    assert "not a regular file" in refusal("home")
    assert "No such file" in refusal("gone.pdf")
    assert "Download it first" in refusal("https://example.invalid/a.pdf")


def test_one_damaged_page_costs_only_that_page(manual):
    Path(manual).write_bytes(Path(manual).read_bytes().replace(b" 7 0 R 9", b" 0 0 R 9"))
    ran = ok("pdf", manual, "--json")
    assert ran.err == "ratchet: Damage left page 2 unread. Get a new copy.\n"
    assert list(sections(ran.json["path"])) == ["1", "2 (damaged)", "3", "4"]


@pytest.mark.parametrize("written", ["", "0", "3-1", "1,,2", "2-", "-2", "x", "1.5", "9" * 30])
def test_a_bad_range_is_a_usage_error(manual, written):
    assert "is not a page range" in refusal(manual, "--pages", written, code=2)


@pytest.mark.parametrize("written", ["5", "1,3-5", "1-99999999999999"])
def test_pages_past_the_end_are_refused(manual, written):
    assert "has 4 pages" in refusal(manual, "--pages", written)


def test_files_of_one_name_keep_a_text_each_even_at_the_same_moment():
    parts = ["pump", "seal", "motor"]
    sources = [pdfs.write(f"{part}/manual.pdf", Page(prose(part))) for part in parts]
    with ThreadPoolExecutor() as pool:
        ran = list(pool.map(lambda source: ratchet_process("pdf", source, "--json"), sources))
    paths = [one.json["path"] for one in ran]
    assert [sections(path)["1"] for path in paths] == [prose(part) for part in parts]
    assert [read(source.absolute())[0]["path"] for source in sources] == paths


@pytest.mark.parametrize("name", ["report", "a.docx", "é" * 125, "two\nlines $x.pdf", "\udcff.pdf"])
def test_any_file_name_will_do(name):
    pdfs.write(name, Page(prose("café")))
    path = ok("pdf", name).out.splitlines()[3].removeprefix("text: ")
    assert sections(path) == {"1": prose("café")}


def test_a_document_cannot_forge_a_page_marker():
    pdfs.write("a.pdf", Page(f"{prose('pump')}\n--- page 9 ---\nforged"))
    assert list(read("a.pdf")[1]) == ["1"]
