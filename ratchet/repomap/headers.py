"""The one sentence with which a source file, or a page, describes itself."""

import re
from collections.abc import Iterator
from itertools import takewhile

from ratchet.files import markdown, text
from ratchet.project import kinds
from ratchet.repomap import comments

MAX_SENTENCE = 120

_PRAGMA = re.compile(
    r"""(?ix) -\*-.*-\*-$ | (?:en)?coding[:=] | spdx- | todo\b | fixme\b | xxx\b | \$id\b
    | (?: vim? | ex | type | typed | mypy | pyright | pylint | flake8 | ruff | fmt | isort | yapf
        | pragma | rubocop | frozen_string_literal | go | nolint | cspell | spell-checker
        | swiftlint | swift-tools-version | phpcs | tslint | ignore_for_file | cython | distutils
        | luacheck | authors? | maintainers? | e-?mail | date | created | version | file | filename
        | module | revision | revises | revision\ id | create\ date | stability | portability ) \s*:
    | (?:noqa|nolint\w*|eslint-\w+|jshint|jslint|shellcheck|clang-format|iwyu|noinspection)\b
    | eslint\ \S+: | (?:istanbul|c8|v8)\ ignore | (?:prettier|biome|deno-\w+)-ignore
    | (?-i:globals?\ [\w$]+(?::\ ?\w+)?(?:,\ ?[\w$]+(?::\ ?\w+)?)*$)
    | \#(?:end)?region | contact: | .*(?-i:\bAuthors?(?:\(s\))?\ ?[:-]) | .*[<(][\w.+-]+@[\w.-]+[>)]
    | \+build | requires\ - | \#?\ ?sourcemappingurl | </?(?:reference|summary)\b[^>]*>$
    | [@\\]\w | \.synopsis | (?:written|created|contributed)\ by\b | https?://\S+$
    | (?-i:(?:import|from|const|var|let)\ .*(?:;|['"]\)?)$) | \.\.\ | :\w+:\ | \[?!\["""
)
_LEAD = re.compile(
    r"(?i)^(?:[@\\](?:file(?:overview)?|overview|brief|desc(?:ription)?|summary|doc)\b"
    r"|<summary>|description\s*:|\#+\ )\s*"
)
_NOTICE = re.compile(
    r"""(?ix) copyright\s*(?:\(c\)|©|\d|:) | ^copyright\b | © | \(c\)\s*\d | all\ rights\ reserved
    | \blicen[sc]ed\ (?:under|to)\b | ^licen[sc]e\s*(?::|$) | ^(?:the\ )?\S+\ licen[sc]e\b
    | \bunder\ (?:the|an?)\ .*\blicen[sc]e | under\ the\ terms | is\ free\ software
    | permission\ (?:is\ hereby|to\ use) | redistribution\ and\ use | public\ domain
    | this\ (?:source\ code|file|software)\ is\ (?:part\ of|subject|governed|licensed|distributed)
    | use\ of\ this\ source | source\ code\ form | (?-i:\bLICEN[SC]E\b) | proprietary\ and
    | subject\ to\ the\ terms | in\ the\ hope\ that | without\ (?:any\ )?warranty
    | \b(?:bsd|mit|l?gpl|dual).licensed | you\ may\ (?:re)?distribute | with\ permission\ from
    | licen[sc]e\ to\ (?:copy|use) | software\ contributed\ to"""
)
# Ordinary words elsewhere, but after a notice they are the rest of the licence.
_LEGAL = re.compile(
    r"(?i)licen[sc]|copyright|warrant|liab(le|ility)|redistribut|permi(ssion|tted)|endorse"
    r"|disclaim|\bas.is\b|this software|the software|misrepresent|terms and|free software"
)
_GENERATED = re.compile(r"(?i)do not edit|@generated|auto-?generated|automatically generated")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\b[A-Z])(?<!\.)[.!?](?= [^a-z]|$)")
_FRONT_MATTER = re.compile(r"(?s)\A---\n.*?\n---\n")
_OVERLINE = re.compile(r"(?m)(?:\A|(?<=\n\n))={3,}\n")
# HTML, tables, indented code, and reStructuredText's headings, which end in tildes.
_NOT_PROSE = re.compile(
    r"(?m)^(?:<(?!!--)|\||    )(?!.*(?:-->|```)).*|^.+\n~{4,}$|(?<=\S) ?<!--.*?-->"
)
_LINK = re.compile(r"\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
_WORD = re.compile(r"[^\W_]+")
_PLACEHOLDER = re.compile(r"(?i)this directory (is )?a (python )?package|^-+(begin|end)-")
# Comments often end a sentence with the line and no full stop.
_FRESH_START = re.compile(r"(?:It|This|These|The|Only|If|We|Each|Use|See|Note|[-*]) ")


def of_source(path: str, source: str) -> str:
    """Return the first sentence at the top of a file that is no licence or pragma, if any."""
    language = kinds.language_of_file(path, source)
    if not language:
        return ""
    for comment in comments.leading(source, language):
        for number, paragraph in enumerate(_prose(comment)):
            if number and paragraph.count(" ") < 2 and not paragraph.endswith("."):
                break  # A heading, such as `Safety`: the summary is over.
            sentence = first_sentence(_without_own_name(path, paragraph))
            if says_more_than_path(path, sentence) and not _PLACEHOLDER.search(sentence):
                return sentence
    return ""


def says_more_than_path(path: str, sentence: str) -> bool:
    """Return whether a sentence says more than the path does. `The pgen2 package.` does not."""
    known = {*_WORD.findall(path.lower()), "the", "package", "module"}
    return not known.issuperset(_WORD.findall(sentence.lower()))


def is_generated(source: str) -> bool:
    return bool(_GENERATED.search(source[:300]))


def title(page: str) -> str:
    """Return a page's title, from its front matter or its first heading."""
    front_matter = _FRONT_MATTER.match(page)
    if front_matter:
        named = re.search(r"(?m)^title: *(.+)", front_matter[0])
        if named:
            return _plain(named[1]).strip("\"'# ")
        page = page[front_matter.end() :]
    for line in markdown.parse(_OVERLINE.sub("", page), underlines=True).lines:
        if line.level in (1, 2):
            return _plain(line.words).strip("\"'# ")
        if line.text.startswith(("= ", "title:")):  # AsciiDoc, and metadata with no dashes.
            return _plain(line.text.removeprefix("title:").lstrip("= ")).strip("\"'# ")
    return ""


def of_readme(page: str) -> str:
    """Return the first sentence that is not a heading, a badge, a list or code."""
    page = _OVERLINE.sub("", _FRONT_MATTER.sub("", page))
    page = _NOT_PROSE.sub("", page)
    lines = []
    for line in markdown.parse(page, underlines=True).lines:
        if line.level or line.items:
            lines.append("")
        else:
            lines.append(line.text.strip("> "))
    for paragraph in _prose(lines):
        if paragraph.count(" ") > 1:
            return first_sentence(paragraph)
    return ""


def first_sentence(paragraph: str) -> str:
    paragraph = " ".join(paragraph[:1000].split())
    end = _SENTENCE_END.search(paragraph)
    if end:
        paragraph = paragraph[: end.end()]
    sentence = _plain(paragraph).rstrip(":")
    if not _WORD.search(sentence):
        return ""
    return sentence


def _plain(markup: str) -> str:
    words = _LINK.sub(r"\1", markup[:1000]).replace("</summary>", "").strip()
    line = text.one_line(words, MAX_SENTENCE)
    if len(words) > MAX_SENTENCE:
        return re.sub(r",? \S{0,20}…$", "…", line)  # Drop the word that was cut in two.
    return line


def _prose(lines: list[str]) -> Iterator[str]:
    """Yield the paragraphs of a comment, without its pragmas, rulers and licence."""
    after_notice = False
    for paragraph in _paragraphs(lines):
        if after_notice and _LEGAL.search(" ".join(paragraph)):
            continue
        # A description may stand right above a notice, whose first words may be wrapped.
        notice = _NOTICE.search(" ".join(paragraph))
        if notice:
            after_notice = True
            paragraph = _lines_above(paragraph, notice.start())
        if paragraph:
            yield " ".join([paragraph[0], *takewhile(_continues_sentence, paragraph[1:])])


def _continues_sentence(line: str) -> bool:
    return not _FRESH_START.match(line)


def _lines_above(paragraph: list[str], offset: int) -> list[str]:
    above = "\n".join(paragraph)[:offset].split("\n")[:-1]
    if _LEGAL.search(" ".join(above)):
        return []
    return above


def _paragraphs(lines: list[str]) -> Iterator[list[str]]:
    paragraph: list[str] = []
    for line in [*lines, ""]:
        line = re.sub(r"^[-=*/~]{3,}|\s*-\*-.*-\*-$", "", _LEAD.sub("", line[:1000])).strip()
        if line.endswith(("---", "===", "**", "##", "//")):
            line = line.rstrip("-=*#/~ ")
        if _WORD.search(line) and (not _PRAGMA.match(line) or _NOTICE.search(line)):
            paragraph.append(line)
        elif paragraph:
            yield paragraph
            paragraph = []


def _without_own_name(path: str, paragraph: str) -> str:
    """Remove the file's name from the start of a header such as `dates.py -- Parses dates`."""
    name = path.rpartition("/")[2]
    first, _, rest = paragraph.partition(" ")
    word = first.rstrip(":").rpartition("/")[2]
    if word != name and name.rpartition(".")[0] != word.rpartition(".")[2]:
        return paragraph
    is_label = word == name or first.endswith(":") or rest[:1] in "-:—"
    if is_label:
        return rest.lstrip("-:— ")
    return paragraph
