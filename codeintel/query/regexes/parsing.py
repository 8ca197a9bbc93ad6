"""The syntax of Rust's regex crate, read into a tree: https://docs.rs/regex/latest/regex/#syntax"""

import re
from typing import NoReturn

import attrs

from codeintel.model.errors import QueryError
from codeintel.query.regexes.dialects import escape
from codeintel.query.regexes.tree import Assertion, Cased, Class, Group, Node, Regex, Repeat

DEEPEST = 50
MOST_REPEATS = 1000
LARGEST = 20_000
"""Nodes, once counts are written out, as both engines do."""

_POSIX = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "ascii": r"\x00-\x7f",
    "blank": r"\t\x20",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": r"\x21-\x7e",
    "lower": "a-z",
    "print": r"\x20-\x7e",
    "punct": r"\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e",
    "space": r"\t-\r\x20",
    "upper": "A-Z",
    "word": "0-9A-Za-z_",
    "xdigit": "0-9A-Fa-f",
}
_ASCII_CLASSES = {"d": _POSIX["digit"], "s": _POSIX["space"], "w": _POSIX["word"]}
_CONTROLS = dict(zip("afnrtv", "\a\f\n\r\t\v", strict=True))
_WORD_EDGES = {
    "<": r"\m",
    ">": r"\M",
    "b{start}": r"\m",
    "b{end}": r"\M",
    "b{start-half}": r"(?<!\w)",
    "b{end-half}": r"(?!\w)",
}


def parse(pattern: str) -> Regex:
    parser = _Parser(pattern, multiline=pattern.startswith("(?s)"))
    tree = parser.group({}, depth=0)
    if _size(tree) > LARGEST:
        parser.fail("its counts make it too large")
    return Regex(tree, parser.multiline, parser.portable)


def _size(node: Node) -> int:
    match node:
        case Cased(inner, _):
            return _size(inner)
        case Repeat(inner, _, suffix):
            return _size(inner) * max([1, *map(int, re.findall(r"\d+", suffix))])
        case Group(branches):
            return max(sum(_size(inner) for branch in branches for inner in branch), 1)
    return 1


@attrs.define
class _Parser:
    pattern: str
    multiline: bool
    portable: bool = True
    at: int = 0

    def fail(self, reason: str) -> NoReturn:
        raise QueryError(f"Bad regex `{self.pattern}`, at character {self.at}: {reason}.")

    def take(self, token: str) -> re.Match[str] | None:
        if found := re.compile(token, re.DOTALL).match(self.pattern, self.at):
            self.at = found.end()
        return found

    def next(self, flags: dict[str, bool]) -> str:
        """The next character that means something; empty at the end."""
        self.skip_blanks(flags)
        found = self.take(".")
        return found[0] if found else ""

    def skip_blanks(self, flags: dict[str, bool]) -> None:
        if flags.get("x"):
            self.take(r"(?:\s|#[^\n]*)*")

    def group(self, flags: dict[str, bool], depth: int) -> Group:
        self.check_depth(depth)
        branches: list[list[Node]] = [[]]
        while (char := self.next(flags)) not in ("", ")"):
            if char == "|":
                branches.append([])
            elif char == "(" and (change := self.take(r"\?([imsxURu]*)(?:-([imsxURu]+))?\)")):
                flags = _changed(flags, change)
            else:
                node = self.repeats(self.atom(char, flags, depth), flags, depth)
                _append(branches[-1], Cased(node, not flags["i"]) if "i" in flags else node)
        if bool(char) != bool(depth):
            self.fail("a group is not closed; write \\( for a bracket" if depth else "a ) closes no group")
        return Group(tuple(map(tuple, branches)))

    def check_depth(self, depth: int) -> None:
        if depth > DEEPEST:
            self.fail(f"it is nested more than {DEEPEST} deep")

    def atom(self, char: str, flags: dict[str, bool], depth: int) -> Node:
        node: Node = char
        if char == "(":
            if self.take(r"\?<?[=!]"):
                self.fail("lookahead and lookbehind are not supported")
            if change := self.take(r"\?([imsxURu]*)(?:-([imsxURu]+))?:"):
                flags = _changed(flags, change)
            elif not self.take(r"\?P?<[^\W\d][\w.\[\]]*>") and self.take(r"\?"):
                self.fail("unknown flag or kind of group")
            return self.group(flags, depth + 1)
        if char in "*+?{":
            self.fail(f"{char} has nothing to repeat; write \\{char} for the character")
        if char in "^$":
            return Assertion(char, char) if flags.get("m", True) else self.text_edge(start=char == "^")
        if char == ".":
            return Class(r"[\s\S]" if flags.get("s") else r"[^\n]")
        if char == "[":
            node = Class(self.set(flags, depth + 1))
        if char == "\\":
            node = self.escaped(flags)
        if node == "\0":
            self.fail("a file that holds a NUL is binary, and is never searched")
        only_line_ends = isinstance(node, Class) and re.fullmatch(r"\[(\\x0[ad])+\]", node.text)
        if (only_line_ends or node in ("\n", "\r")) and not self.multiline:
            self.fail("a match stays within one line unless the regex starts with (?s)")
        return node

    def text_edge(self, *, start: bool) -> Assertion:
        line = "^" if start else "$"
        return Assertion(line, (r"\A" if start else r"\Z") if self.multiline else line)

    def repeats(self, node: Node, flags: dict[str, bool], depth: int) -> Node:
        self.skip_blanks(flags)
        if counted := self.take(r"\{\s*(\d{1,9})\s*(,\s*(\d{0,9})\s*)?\}"):
            least, most = int(counted[1]), int(counted[3] or counted[1])
            if not least <= most <= MOST_REPEATS:
                self.fail(f"a count must be a rising range, of {MOST_REPEATS} at most")
            suffix = "".join(counted[0].split())
        elif mark := self.take(r"[*+?]"):
            least, suffix = int(mark[0] == "+"), mark[0]
        elif self.take(r"\{"):
            self.fail("a { starts no count; write \\{ for a brace")
        else:
            return node
        self.check_depth(depth)
        lazy = bool(self.take(r"\?")) != flags.get("U", False)
        return self.repeats(Repeat(node, least, suffix + "?" * lazy), flags, depth + 1)

    def escaped(self, flags: dict[str, bool]) -> str | Class | Assertion:
        unicode = flags.get("u", True)
        if edge := self.take(r"[<>]|b\{(?:start|end)(?:-half)?\}"):
            self.portable = False
            return Assertion("", _WORD_EDGES[edge[0]])
        if code := self.take(r"(?a)[xuU]\{([\da-fA-F]+)\}|x([\da-fA-F]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8})"):
            point = int(code[code.lastindex or 0], 16)
            if point > 0x10FFFF or 0xD800 <= point <= 0xDFFF:
                self.fail("that is not a Unicode character")
            return chr(point)
        if named := self.take(r"([pP])(?:\{([\w =:.-]+)\}|([A-Za-z]))"):
            # ripgrep 13 takes a bare Sc or Cf for the name of a property.
            name = re.sub(r"^[LMNPSZC][a-z]?$", r"gc=\g<0>", named[2] or named[3])
            return Class(rf"[\{named[1]}{{{name}}}]")
        char = self.next({})
        if not char:
            self.fail("it ends in a backslash")
        if char in "dswDSW":
            negated = "^" * char.isupper()
            return Class(rf"[\{char}]" if unicode else f"[{negated}{_ASCII_CLASSES[char.lower()]}]")
        if char in "bB":
            self.portable &= unicode
            return Assertion(rf"\{char}", rf"\{char}" if unicode else rf"(?a:\{char})")
        if char in "Az":
            return self.text_edge(start=char == "A")
        if char.isdigit():
            self.fail("backreferences are not supported")
        if char.isalnum() and char not in _CONTROLS:
            self.fail(f"\\{char} means nothing")
        return _CONTROLS.get(char, char)

    def set(self, flags: dict[str, bool], depth: int) -> str:
        self.check_depth(depth)
        opening = "[^" if self.take(r"\^") else "["
        items: list[str] = []
        while (char := self.next(flags)) != "]" or not items:
            if char == "[" and (posix := self.take(rf":(\^?)({'|'.join(_POSIX)}):\]")):
                items.append(f"[{posix[1]}{_POSIX[posix[2]]}]")
            elif char == "[":
                items.append(self.set(flags, depth + 1))
            elif items and char and char in "&-~" and self.take(rf"{char}(?!\])"):
                items.append(char * 2)
                self.portable = False  # The class may come out empty.
            elif isinstance(first := self.member(char, flags), Class):
                items.append(first.text)
            elif self.take(r"-(?![-\]])"):
                last = self.member(self.next(flags), flags)
                if isinstance(last, Class) or last < first:
                    self.fail("a range must rise from one character to another")
                items.append(f"{escape(first)}-{escape(last)}")
            else:
                items.append(escape(first))
        return f"{opening}{''.join(items)}]"

    def member(self, char: str, flags: dict[str, bool]) -> str | Class:
        if not char:
            self.fail("a class is not closed; write \\[ for a bracket")
        node = self.escaped(flags) if char == "\\" else char
        if isinstance(node, Assertion):
            self.fail("a class holds only characters")
        return node


def _changed(flags: dict[str, bool], change: re.Match[str]) -> dict[str, bool]:
    return flags | dict.fromkeys(change[1], True) | dict.fromkeys(change[2] or "", False)


def _append(branch: list[Node], node: Node) -> None:
    """Add a node, joining literals so that `required` finds whole words."""
    match branch[-1:], node:
        case [str(left)], str(right):
            branch[-1] = left + right
        case [Cased(str(left), was)], Cased(str(right), now) if was == now:
            branch[-1] = Cased(left + right, now)
        case _:
            branch.append(node)
