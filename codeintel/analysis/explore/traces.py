"""Paths in a question, alone or in the stack traces of common runtimes."""

import re
from functools import partial

import attrs

from codeintel.query.languages import is_code, language_of

_PLACE = re.compile(
    r"""(?:(?P<package>(?<![\w.$])(?:[a-z_]\w*+\.)++)[\w$]++\.[\w$<>]++\()?  # The JVM gives a package, and no folder.
    (?P<path>(?<![\w.@+~/\\-])[\w.@+~/\\-]++)
    (?:(?:"?,?\ (?:on\ |at\ )?line\ |:line\ |\((?=\d+[,)])|\#L|:)(?P<line>\d{1,9})(?::\d+)?)?""",
    re.VERBOSE,
)
_FRAME = re.compile(r'\s*+(?:at |from |File "|#\d+ |\S+:\d++(?::in | \+|\s*$)|[^\s(]++\(.*\)$)')
_FUNCTION = re.compile(
    r"""\s*+(?:(?:at|\#\d++)\ [^(]*?\b(\w++)\ ?\(  # The JVM, Node.js, .NET and gdb.
    |File\ ".*,\ in\ (\w++)$)""",
    re.VERBOSE,
)
_NOISE = re.compile(
    r"""Traceback\ \(most\ recent\ call\ last\)|Exception\ in\ thread\ \S+|goroutine\ \d+\ \[.*|[Ss]tack\ \w*trace:
    |\b0x[\da-f]{5,}|(?<=\+)0x[\da-f]+
    |(?<=\tat\ )[\w.@-]++/++(?=[\w.$<>]++\()  # A Java module.""",
    re.VERBOSE,
)


@attrs.frozen
class Pointer:
    """A path, as a person or a stack trace gives it."""

    path: str
    line: int | None
    function: str = ""
    """What a frame says that the line is in."""


def take_apart(text: str) -> tuple[list[Pointer], str, str]:
    """The pointers, with a trace's innermost frame first; the rest of the frames; and all else that is said."""
    pointers: list[Pointer] = []

    def take(function: str, match: re.Match[str]) -> str:
        path = match["path"].replace("\\", "/").rstrip(".")
        folder, _, name = path.rpartition("/")
        title = name.rpartition(".")[0]
        if not (language_of(path) or (folder and title)):
            return match[0]
        line = int(match["line"]) if match["line"] else None
        pointers.append(Pointer((match["package"] or "").replace(".", "/") + path, line, function))
        if line:
            return " "
        # `response.json` may as well be a name.
        return title if title and (folder or is_code(path)) else match[0]

    lines = [(line, _PLACE.sub(partial(take, _function(line)), line)) for line in _NOISE.sub("", text).splitlines()]
    is_trace = any(pointer.line for pointer in pointers)
    frames, said = list[str](), list[str]()
    for line, rest in lines:
        (frames if is_trace and _FRAME.match(line) else said).append(rest.replace('File "', ""))
    is_python = re.search(r'(?m)^ *File "', text)
    return pointers[::-1] if is_python else pointers, "\n".join(frames), "\n".join(said)


def _function(line: str) -> str:
    frame = _FUNCTION.match(line)
    return frame[frame.lastindex or 0] if frame else ""
