"""What the scan knows of each language. Patterns match `Source.code`; an empty one never does."""

from typing import NamedTuple

from ratchet.project import kinds

_VERB = r"(?:get|post|put|patch|delete)"
_PATH = r'\(\s*"/ *"'

# These read the same in every language.
VALIDATION = (
    r"(?i:\b\w*(?:validat|sanitiz|sanitis)\w*\s*[(.<])|\.(?:safeParse|is_valid|isValid)\w*\("
    r"|[sS]chema(?:\(\))?\.(?:parse|load)\w*\(|\b(?:z|Joi|yup|v)\.object\(|\bschema\s*:"
    r'|\b(?:body|param|query|check)\(" *"\)\s*\.|\bcelebrate\(|\((?:BaseModel|Schema)\)'
    r"|\(\s*\w+: *[A-Z]\w*(?:Create|Update|In|Schema|Body)\b|@Valid"
    r"|\.(?:Should|Must)?Bind(?:JSON|Query|Uri)\(|\bModelState\.IsValid"
    r"|\bfilter_(?:var|input)\(|[=,] ?(?:Query|Body|Form)\(|\b(?:Json|Query|Form)<"
)
# For each: words to look for first, which is much quicker, and then the pattern of the call.
PROTECTIONS = {
    "authentication": (
        "auth verify check _required jwt current_user bearer guards permission",
        r"(?i)(?:authenticat|authori[sz]e|(?:require|ensure|check|with|basic|bearer|jwt)_?auth"
        r"|auth_?(?:middleware|guard|required)|(?:verify|check)_?(?:token|jwt|password))\w*[(,)\]]"
        r"|(?:login|jwt|auth|permission)_required\b|\bjwt\.(?:verify|decode|parse)\w*\("
        r"|\bauth[(,]|\bget_current_user\b|Bearer\(|@UseGuards\(|\.needsPermission\(",
    ),
    "rate limiting": (
        "limit throttl slowdown",
        r"(?i)(?:rate_?limit|throttl|(?<!de)limiter|slowDown)\w*[(.,)\]]",
    ),
    "CORS or security headers": (
        "cors helmet talisman headers crossorigin hsts",
        r"(?i)(?:cors|helmet|talisman|secur(?:e|ity)_?headers)\w*(?:[(.,)]|::)|@CrossOrigin"
        r"|UseHsts\(",
    ),
}
AWAITED_QUERY = (
    r"\bawait\s+(?:[\w.]*\.)?(?i:fetch|query|execute|request|find|select|insert|upsert|save|axios"
    r"|(?:db|prisma|repo\w*|\w*client|http\w*|api|session|conn\w*)\.[\w.]+)\w*[(.<]"
)
LOGGER = (
    r"(?i:\b_*(?:\w*logger|log|logging|slog|logrus|zap|winston)(?:\(\))?(?:\.|::|->)"
    r"(?:log)?(?:debug|info|warn|error|exception|critical|fatal|trace|print|with)\w*!?\()"
    r"|\b(?:debug|info|warn|error|trace)!\("
)
# A failure is logged by one of these calls, or by any call to a logger in a handler.
LOGGED_FAILURE = r"(?i)warn|error|exception|critical|fatal"
# Matches an import's text. A logger of the project's own counts if one of these is behind it.
LOGGING_LIBRARY = (
    r"(?<![\w./-])(?:logging|loguru|structlog|logbook|tracing|slog|Serilog|NLog|log4net|Monolog"
    r"|timber|mu)\b|\buse log\b|slf4j|log4j|(?:util|commons)\.(?:logging|Log)\b|[.\\]Logging\b"
    r"|kotlinlogging|(?:Psr|Facades)\\Log\b|logrus|zerolog|uber\.org/zap|/[gk]log"
    r"""|["'](?:log(?:/slog)?|winston|pino|bunyan|loglevel|consola|tslog|signale|npmlog|roarr"""
    r"""|@nestjs/common)["']"""
)
# These need no import: a framework or the language provides them.
PROVIDED_LOGGER = (
    r"\b(?:app\.logger|(?:req|request|fastify|app|server)\.log)\.\w+\(|\b(?:log|tracing)::\w+!"
    r"|\bILogger\b|\bLog::"
)
# A logger's method with nothing in it.
EMPTY_LOG_METHOD = (
    r"(?i)\b(?:warn(?:ing)?|error|exception)\b *(?:[:=] *(?:function *)?)?"
    r"(?:\([^()]*\) *(?:=>|(?::|->) *\w+)?\s*(?:\{\s*\}|:\s*(?:pass\b|\.\.\.))"
    r"|lambda\b[^:]*: *None)"
)
# Statements that do nothing with an error: they go on, leave, or only mention it.
NOTHING = (
    r"""(?:[\s;"]|\.\.\.|\(\)|(?:pass|continue|break)\b"""
    r"|return(?: +(?:None|null|nil|undefined))?(?= *(?:[;}\n]|\Z))"
    r"|(?:(?:let|var|val|const) )?\$?(?:_\w*|ignored?|unused) *:?= *[\w$]+|(?:void|del) \w+"
    r"|(?:noop|drop|unset)\([\w$]*\)|(?:if|assert) *\(?(?i:true|false|\d)\b\)?:?|\{\s*\}"
    r"|(?!(?:raise|throw|yield|exit|die)\b)[\w$]+(?= *(?:[;}\n]|\Z)))*+"
)
# Words in a test's name, or its expectation of a failure.
EDGE_NAME = (
    r"(?i)error|empty|invalid|boundar|edge|fail|throw|raise|reject|refus|missing|null|none\b|nil\b"
    r"|undefined|negative|zero|overflow|malformed|\bbad\b|wrong|unknown|exception|panic|limit"
    r"|timeout|too (?:long|large|big|many|short)|not found|corrupt|illegal"
)
EDGE_BODY = r"(?i:raises|throw|\.rejects\b|assert\.error|is_err\(|unwrap_err\(|expectException)"
# An assertion about a constant checks nothing.
VACUOUS = r"[ (!]*(?:(?i:true)|\d+)(?: *(?:===?|,) *(?:(?i:true)|\d+))? *(?:[);]|$)"


class Language(NamedTuple):
    name: str
    lexer: str
    suffix: str
    """Picks lizard's reader."""
    import_line: str
    case: str
    assertion: str
    skip: str
    route: str
    io: str
    debug_print: str
    error_print: str
    lexer_state: str = "root"
    plain_code: str = r"""(?:[^"'`/#{}$@<?\w]++|\w++(?!["'#]))++"""
    """Text that can open no string or comment, in that state of the lexer."""
    static: bool = True
    indented: bool = False
    catch: str = r"\bcatch\b\s*"
    """The head of a block that handles an error."""
    handles: str = r"\b(?:catch|throws)\b"
    drops_error: str = ""
    loop: str = r"\b(?:for|foreach|while)\s*(?=\()"
    program: str = ""
    """Marks a file as a program's entry, which may print."""
    inline_tests: str = ""
    doc_comment: str = ""
    """Matches the text, where documentation looks like any other comment."""
    wildcard_import: str = ""
    any_type: str = ""
    annotation: str = ""
    """Marks a typed function, where types are optional."""
    joins: str = "+"
    """The operator that joins two strings."""
    template: str = r"(?!)"
    """Matches the text of a string that interpolates."""
    hole: str = r"\{([^{}:!]+)"
    """Matches a value in such a string, as its last group."""


_PYTHON = Language(
    name="Python",
    lexer="python",
    plain_code=r"""(?:[^"'#\w]++|\w++(?!["']))++""",
    suffix="py",
    static=False,
    indented=True,
    import_line=r"^[ \t]*(?:from \S+ )?import (?:\([^)]*\)|.*)",
    case=r"\bdef test\w*\(",
    assertion=r"\b_?assert\w*|\b(?:pytest\.(?:raises|warns|fail)|self\.fail)\(|\bwith raises\(",
    skip=r"\b(?:pytest|mark|unittest)\.(?:skip|xfail|importorskip|expectedFailure)\w*"
    r"|@(?:skip|expectedFailure)\w*|\b[sS]kipTest\b|\b__test__\s*=\s*False",
    route=rf"@\w+\.(?:route|{_VERB}){_PATH}|@api_view\(|\.add_(?:url_rule|route)\(|\(APIView\)",
    io=r"\basync def\b|(?<![\w.])(?<!def )(?:open|urlopen)\(|\.(?:read|write)_(?:text|bytes)\("
    rf"|\b(?:requests|httpx)\.(?:{_VERB}|request)\(|\bsubprocess\.\w+\(|\.execute\(",
    debug_print=r"(?<![\w.])(?<!def )(?:p?print|breakpoint)\((?![^\n]*\bfile=)",
    error_print=r"(?<![\w.])print\([^\n]*\bfile=sys\.stderr|\btraceback\.print_exc\(",
    catch=r"\bexcept\b[^:]*:",
    handles=r"\bexcept\b|\bsuppress\(",
    loop=r"^[ \t]*(?:async )?(?:for|while)\b.*: *$",
    program=r"^if __name__ ==",
    wildcard_import=r"\bimport \*",
    any_type=r"\bAny\b",
    annotation=r"\)\s*->|\bdef \w+\([^)]*\w: *\w",
    template=r"""(?i)(?:^|["']\s+)(?:r?f|fr)["']""",
    drops_error=r"\bwith (?:contextlib\.)?suppress\(",
)
_TYPESCRIPT = Language(
    name="TypeScript",
    lexer="typescript",
    # What stands before a slash tells a division from a regular expression.
    plain_code=r"""[^"'`/{}\n]++(?!/[^/*])\n?""",
    suffix="ts",
    static=False,
    import_line=r'^(?:import\b[^";]*"[/ ]*"|export\b[^";=(]*\bfrom "[/ ]*")|^.*\brequire\(".*',
    case=r"(?<![\w$.])(?:t\.|Deno\.)?[xf]?(?:it|test)(?:\.(?:only|skip|concurrent|serial))*"
    r'(?:\(\s*"|\.each\b)',
    assertion=r"\bexpect\w*(?:\.soft)?\(|\bassert\w*(?:\.\w+)*\(|\.should\b|\bt\.(?:assert\.\w+"
    r"|is|not|ok|notOk|true|false|truthy|falsy|same|match|error|throws\w*|rejects|has"
    r"|\w*(?:[eE]quals?|Same))\(",
    skip=r"\b(?:it|test|describe|suite|t|this)\.(?:skip\w*|todo|only|failing)\b"
    r"|(?<![\w.])(?:x(?:it|test|describe)|fit|fdescribe)\(|\bskip:\s*true"
    r"|\b(?:it|test|describe|suite)\((?:[^,{}()]*,)?\s*\{(?:[^{}]*,)?\s*(?:skip|todo|only)\b"
    r"(?!\s*:\s*false)",
    route=rf"\b(?:\w*(?:[aA]pp|[rR]outer|[rR]outes)|server|fastify)\.(?:{_VERB}|all){_PATH}\s*,"
    rf"|\.route{_PATH}|@(?:Get|Post|Put|Patch|Delete)\("
    r"|\bexport (?:async function|function|const) (?:GET|POST|PUT|PATCH|DELETE)\b",
    io=r"\basync\b *[\w(*]|(?<![\w.])fetch\(|\baxios[.(]"
    r"|\bfs\.(?:read|write|append|unlink|rm|mkdir)\w*\(",
    debug_print=r"\bconsole\.(?:log|debug|dir|trace)\(|\bdebugger\b",
    error_print=r"\bconsole\.(?:error|warn)\(",
    catch=r"(?<![.\w])catch\b\s*",
    handles=r"\bcatch\b|\bif \(err(?:or)?\)",
    drops_error=r"\.catch\(\s*(?:(?:async )?(?:(?:\([\w: ]*\)|\w+)\s*=>|function\s*\(\w*\))"
    rf"\s*(?:\{{{NOTHING}\}}|null|undefined|void \w+)|(?:\w+\.)?noop)\s*\)",
    template="^`",
    hole=r"\$\{([^}]+)",
    loop=r"\b(?:for(?: await)?|while)\s*(?=\()",
    any_type=r"(?:[:<|,&=]|\bas|=>|\bextends)\s*any\b(?![(.:])|\bany\[\]",
)
_JAVASCRIPT = _TYPESCRIPT._replace(name="JavaScript", suffix="js", any_type="")
_GO = Language(
    name="Go",
    lexer="go",
    plain_code=r"""[^"'`/]+""",
    suffix="go",
    import_line=r"^import (?:\([^)]*\)|.*)",
    case=r"^func (?:\([^)]*\) )?(?:Test(?!Main\b)|Fuzz)\w*\(",
    assertion=r"\b(?:t|tb|f)\.(?:Error|Fatal|Fail)\w*\(|\b(?:assert|require)\.?\w+\(|\bExpect\(",
    skip=r"\bt\.Skip\w*\(",
    route=rf"\.(?:HandleFunc|Handle|(?i:{_VERB})){_PATH}\s*,",
    io=r"\b(?:os\.(?:Open|Create|ReadFile|WriteFile)\w*|io(?:util)?\.(?:Read|Write|Copy)\w*"
    r"|http\.(?:Get|Post|ListenAndServe)\w*|net\.(?:Dial|Listen)\w*|(?:db|tx)\.(?:Query|Exec)\w*)\(",
    debug_print=r"\bfmt\.Print\w*\(|(?<![\w.])println\(",
    error_print=r"\bfmt\.Fprint\w*\(os\.Stderr",
    catch=r"\b\w*[eE]rr != nil\s*",
    handles=r"\b\w*[eE]rr [!=]= nil|\breturn\b.*\berr\b|\berror\)? \{",
    # `v, _ := x.(T)` and `v, _ := m[k]` drop a flag, not an error, and so do the calls named here.
    drops_error=r"(?:^[ \t]*_|, _) :?= (?:err\b|http\.Get\(|(?![\w.]*\.(?:Cut|Load|Lookup|Caller"
    r"|DecodeRune|[gG]et)\w*\()[\w.]*\w\((?!.*\)\.\())",
    program=r"^package main\b",
    doc_comment=r"^(?://.*\n)++(?=func |type |package )",
    wildcard_import=r'^(?:import|\t) ?\. "',
    any_type=r"\binterface\{\}|(?<![.\w])(?<!\b[A-Z] )any\b(?![(.:])",
)
_RUST = Language(
    name="Rust",
    lexer="rust",
    lexer_state="base",
    suffix="rs",
    import_line=r"^[ \t]*(?:pub(?:\(\w+\))? )?use [^;]*;",
    case=r"#\[(?:\w+::)?(?:rs)?test\b",
    assertion=r"\b(?:prop_)?assert\w*!?\(|#\[should_panic",
    skip=r"#\[ignore\b",
    route=rf"#\[{_VERB}\(|\.route{_PATH}",
    io=r"\basync fn\b|\b(?:File::(?:open|create)|fs::[a-z_]+|reqwest::\w+|TcpStream::connect)\(",
    debug_print=r"\b(?:print(?:ln)?|dbg)!\(",
    error_print=r"\beprint(?:ln)?!\(",
    catch=r"\bErr\(\w+\)\s*=>\s*",
    drops_error=r"\bErr\(\w+\)\s*=>\s*(?:\(\)|continue|break|return)\s*[,}]",
    handles=r"\?|\b(?:Err|Ok)\(|Result\b|\.(?:map_err|map_or|unwrap_or|or_else|ok|is_ok|is_err)",
    program=r"\bfn main\(",
    inline_tests=r"#\[cfg\(test\)\]\s*(?:pub )?mod \w+\s*",
    wildcard_import=r"^use (?![\w:]*(?:prelude|super)::\*)[\w:]+::\*",
    any_type=r"\bdyn Any\b",
)
_JAVA = Language(
    name="Java",
    lexer="java",
    suffix="java",
    import_line=r"^(?:import|package) .*",
    case=r"@(?:Parameterized|Repeated)?Test\b",
    assertion=r"\b(?:assert\w*|verify)\s*[({<]|\bassert |\bshould[A-Z]\w*|\bfail\(",
    skip=r"@(?:Disabled|Ignore)\w*|\bassume(?:True|False|That)\(",
    route=rf"@(?:Get|Post|Put|Patch|Delete|Request)Mapping\b|@Path\(|\b{_VERB}{_PATH}\)\s*\{{",
    io=r"\bFiles\.(?:read|write|new|copy|move|delete)\w*\(|\bFile(?:Input|Output)Stream\("
    r"|\bFile(?:Reader|Writer)\(|\.(?:execute(?:Query|Update)|openConnection)\(",
    debug_print=r"\bSystem\.out\.print\w*\(",
    error_print=r"\bSystem\.err\.print\w*\(|\.printStackTrace\(\)",
    program=r"\b(?:void|fun) main\(",
    wildcard_import=r"^import [\w. ]+\.\*",
)
_KOTLIN = _JAVA._replace(
    name="Kotlin",
    lexer="kotlin",
    suffix="kt",
    io=rf"{_JAVA.io}|\bsuspend fun\b|\.(?:read|write)Text\(",
    debug_print=rf"{_JAVA.debug_print}|(?<![\w.])print(?:ln)?\(",
    handles=r"\b(?:catch|runCatching|Throws)\b",
    any_type=r"\bAny\b",
    template='^"',
    hole=r"\$\{([^}]+)|\$(\w+)",
)
_CSHARP = Language(
    name="C#",
    lexer="csharp",
    suffix="cs",
    import_line=r"^[ \t]*(?:global )?using [\w. =]+;",
    case=r"\[(?:Fact|Theory|Test|TestMethod)\b",
    assertion=r"\b\w*Assert\.\w+[(<]|\.Should\w*\(|\.Verify\w*\(",
    skip=r"\bSkip\s*=|\[Ignore\b|\bAssert\.(?:Ignore|Inconclusive)\(",
    route=r"\[Http(?:Get|Post|Put|Patch|Delete)\b|\.Map(?:Get|Post|Put|Patch|Delete)\(",
    io=r"\basync\b|\bFile\.(?:Read|Write|Open|Create|Delete)\w*\(",
    debug_print=r"\b(?:Console|Debug)\.Write\w*\(",
    error_print=r"\bConsole\.Error\.Write\w*\(",
    program=r"\bstatic [\w<> ]+ Main\(",
    any_type=r"\bdynamic\b",
    template=r"^@?\$",
)
_PHP = Language(
    name="PHP",
    lexer="php",
    lexer_state="php",
    suffix="php",
    static=False,
    import_line=r"^(?:use|namespace|require|include)\w* .*",
    case=r'\bfunction test\w*\(|#\[Test\]|^(?:it|test)\(\s*"',
    assertion=r"\b(?:assert\w*|expect(?:Exception\w*)?)\(",
    skip=r"\bmarkTest(?:Skipped|Incomplete)\(|->skip\(",
    route=rf"\bRoute::(?:{_VERB}|resource)\(|\$(?:app|router)->{_VERB}{_PATH}|#\[Route\(",
    io=r"\b(?:fopen|file_(?:get|put)_contents|curl_exec|mysqli_query)\(|->(?:query|execute)\(",
    debug_print=r"(?<![\w>:$])(?<!function )(?:var_dump|print_r|dd|dump)\(",
    error_print=r"\berror_log\(|\bfwrite\(STDERR",
    handles=r"\b(?:catch|throw)\b|[!=]== false",
    any_type=r"\bmixed\b",
    joins=".",
    template=r"""^(?:["`]|<<<(?!'))""",
    hole=r"\$\w+(?:->\w+(?:\([^)]*\))?|\[)?",
    annotation=r"\bfunction \w+\([^)]*(?:\)\s*:|\w \$)",
)

_BY_NAME = {
    language.name: language
    for language in (_PYTHON, _TYPESCRIPT, _JAVASCRIPT, _GO, _RUST, _JAVA, _KOTLIN, _CSHARP, _PHP)
}


def for_path(path: str) -> Language | None:
    """Return a file's language, or None if the scan does not read it."""
    return _BY_NAME.get(kinds.language(path) or "")
