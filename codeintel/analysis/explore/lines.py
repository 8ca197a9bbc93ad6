"""The lines of a file that have some of a question's words, and what each seems to be.

This goes by looks alone, the same in every language: parsing each candidate would take ten times as long, and many
have no grammar.
"""

import re
from enum import Enum, auto

import attrs

from codeintel.analysis.explore.paths import is_data
from codeintel.analysis.explore.vocabulary import Likeness, Vocabulary, joined
from codeintel.backends.protocols import Document

_TELLING = 240
"""How much of a line's start decides what it is."""
_BLANKS = bytes(code if code > 127 or chr(code).isalnum() or chr(code) in "_\n" else 32 for code in range(256))

_MODIFIERS = r"""(?:(?:export|default|declare|pub|public|private|protected|internal|open|static|final|abstract|sealed
    |partial|readonly|async|unsafe|inline|extern|override|suspend|local|implicit|case|data|enum|const|typedef|expect
    |actual|operator|infix|mutating|@\w+)(?:[(\[][\w: ]*[)\]])?[ ]+)*"""
_TYPE = re.compile(
    rf"""\s*+{_MODIFIERS}
        (?:class|struct|interface|trait|enum|union|type|typealias|object|record|protocol|actor|module|defmodule
        |defprotocol|newtype|data|message|service)[ ]+
        (?:[A-Z_]{{4,}}[ ]+(?=[A-Z]\w))?  # An export macro.
        (?:\w+(?:\.|::))*(\w++)
        (?![ ]*[;*.,]  # Not a use of it, nor a sentence.
        |[ ]+(?!extends|implements|struct|interface|where|do\b|final|func|with|derives|private|map|int|string)[a-z])
    |{_MODIFIERS}const[ ]([A-Z]\w*)[ ]=[ ](?:\w+[ ])?(?:struct|enum|union)""",
    re.VERBOSE,
)
_FUNCTION = re.compile(
    rf"""\s*+{_MODIFIERS}(?:def|defp|defmacro|defn|fn|func|fun|function\*?|sub|proc|macro_rules!|\#\s*define)[ ]+
        (?:\([^()]*\)[ ]*|<[^()]*?>[ ]+)?(?:[\w<>]++[.:]++)*(\w+)
    # A value or a signature at the top level.
    |(?:{_MODIFIERS}(?:const|let|var|val)[ ]+|local[ ]|export[ ])?(?:\w++\.)*(\w++)[ ]*(?:(?::[^=]*)?=(?!=)|::(?!\S))
    |\s*+(?:\w++\.)*(\w++)[ ]*[=:][ ]*(?:async[ ]+)?function\b
    # After its type and any attributes, as in C.
    |\s*+(?!(?:return|else|new|await|throw|raise|yield|if|elif|for|while|with|assert|case|not|go|defer|try|match|and|or)\b)
        (?:(?:__\w++\((?:[^()]|\([^()]*\))*+\)|\w[\w:<>,.?\[\]]*+)[ *&]++){{1,7}}(?:\w++::)*(\w++)\(
    # Bare, as a method in JavaScript or a function in a shell script is.
    |\s*+(?!(?:if|for|while|switch|catch)\b)(\w++)[ ]?(?:<[^()]*>)?\([^()]*\)(?::[^=;()]+)?[ ]*\{{$""",
    re.VERBOSE,
)
_HEADING = re.compile(r'#{1,6} +(\w.*)|\[+([\w.\- ]+)\]+$| {0,2}"?([\w.\-]+)"? *[:=]')
_IMPORT = re.compile(
    r"\s*+(?:(?:pub )?(?:import|use|using|alias|require|#\s*include)\b[^(]|from \S+ import|export .* from )"
)
_SENTENCE = re.compile(r"[a-z]{2} [a-z]{2,} [a-z]+ [a-z]{2,} [a-z]")
COMMENT = re.compile(r"\s*+(?://|/\*|\*(?!\w)|#(?![a-z\[])|--|\"\"\"|'''|;;|\{-)")


class Role(Enum):
    CODE = auto()
    PROSE = auto()
    IMPORT = auto()
    TYPE = auto()
    FUNCTION = auto()
    """Or anything else that is given a name, such as a constant or a section."""


@attrs.frozen
class Line:
    number: int
    has: Likeness
    role: Role
    name: str
    """What it defines, if it does."""


def matching(document: Document, vocabulary: Vocabulary) -> list[Line]:
    in_code, like = not is_data(document.file.path), vocabulary.__getitem__
    blanked = document.text.encode().translate(_BLANKS).decode().split("\n")
    return [
        Line(index + 1, found[0] if len(found) == 1 else joined(found), *role_of(document.lines[index], in_code))
        for index, line in enumerate(blanked)
        if (found := [*filter(None, map(like, line.split()))])
    ]


def role_of(line: str, in_code: bool) -> tuple[Role, str]:
    line = line[:_TELLING]
    if not in_code:
        heading = _HEADING.match(line)
        return (Role.FUNCTION, heading[heading.lastindex or 0]) if heading else (Role.PROSE, "")
    if COMMENT.match(line):
        return Role.PROSE, ""
    if _IMPORT.match(line):
        return Role.IMPORT, ""
    if found := _TYPE.match(line):
        return Role.TYPE, found[found.lastindex or 0]
    if found := _FUNCTION.match(line):
        return Role.FUNCTION, found[found.lastindex or 0]
    return Role.PROSE if _SENTENCE.search(line) else Role.CODE, ""
