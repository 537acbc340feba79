"""What a file is, judged by its path. A folder's path ends with a slash."""

import re

_LANGUAGES = {
    "Python": "py pyi pyx",
    "JavaScript": "js jsx mjs cjs",
    "TypeScript": "ts tsx mts cts",
    "Rust": "rs",
    "Go": "go",
    "C": "c h",
    "C++": "cc cpp cxx hh hpp hxx cu",
    "C#": "cs",
    "Objective-C": "m mm",
    "Java": "java",
    "Kotlin": "kt kts",
    "Scala": "scala",
    "Groovy": "groovy",
    "Swift": "swift",
    "Dart": "dart",
    "Zig": "zig",
    "PHP": "php",
    "Vue": "vue",
    "Svelte": "svelte",
    "Protobuf": "proto",
    "Ruby": "rb",
    "Shell": "sh bash zsh fish",
    "PowerShell": "ps1 psm1",
    "Perl": "pl pm",
    "R": "r",
    "Julia": "jl",
    "Elixir": "ex exs",
    "Terraform": "tf",
    "SQL": "sql",
    "Lua": "lua",
    "Haskell": "hs",
    "Lisp": "el lisp scm clj cljs",
    "Erlang": "erl",
    "OCaml": "ml mli",
}
_BY_SUFFIX = {suffix: name for name, suffixes in _LANGUAGES.items() for suffix in suffixes.split()}
_INTERPRETERS = {"python": "Python", "node": "JavaScript", "ruby": "Ruby", "perl": "Perl"}

_TEST = re.compile(
    r"(?:^|/)(?:(?:tests?|__tests__|e2e|testdata|[\w.-]+[_.-][Tt]ests?|Tests)/|test_[^/]*\.py$)"
    r"|^spec/.*\.(?:rb|js|ts)$|(?:[_.](?:test|spec)|[a-z]Tests?)\.\w+$|(?:^|/)conftest\.py$"
    r"|/tests\.(?:rs|py)$"
)
PAGE_SUFFIXES = (".md", ".mdx", ".rst", ".adoc")
"""The markup that documentation is written in."""
_PAGE = "|".join(map(re.escape, PAGE_SUFFIXES))
_DOC = re.compile(rf"(?i)(?:docs?|documentation|man)/|[^/]+(?:{_PAGE})$|readme[^/]*$")
_FOREIGN = re.compile(
    r"(?:^|/)(?:_?vendor(?:ed)?|third[_-]?party|node_modules|site-packages|dist|Pods)/"
    r"|(?:\.min\.js|\.pb\.go|_pb2\.pyi?)$"
)
_AUXILIARY = re.compile(
    r"(?:^|/)\.|^(?:examples?|samples?|demos?|bench(?:es|marks?)?|scripts?|fixtures)/"
    r"|^(?:setup\.py|noxfile\.py|[^/]+\.config\.\w+)$"
)


def language(path: str) -> str | None:
    _, dot, suffix = path.rpartition(".")
    if not dot:
        return None
    return _BY_SUFFIX.get(suffix.lower())


def language_of_file(path: str, start: str) -> str | None:
    """Return a file's language from its suffix, or for a script with none, from its first line."""
    if not may_be_script(path) or not start.startswith("#!"):
        return language(path)
    shebang = start.partition("\n")[0]
    for word, name in _INTERPRETERS.items():
        if word in shebang:
            return name
    return "Shell"


def may_be_script(path: str) -> bool:
    return "." not in path.rpartition("/")[2]


def is_source(path: str) -> bool:
    return language(path) is not None


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_doc(path: str) -> bool:
    return bool(_DOC.match(path))


def is_foreign(path: str) -> bool:
    """Return whether the path is vendored or generated, so that nobody here edits it."""
    return bool(_FOREIGN.search(path))


def is_auxiliary(path: str) -> bool:
    """Return whether the path is an example, a benchmark, a script or a tool's settings."""
    return bool(_AUXILIARY.search(path))


def is_core(path: str) -> bool:
    """Return whether the path is part of the product itself."""
    return not (is_test(path) or is_doc(path) or is_foreign(path) or is_auxiliary(path))
