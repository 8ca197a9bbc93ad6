"""Lines of code, with their syntax and their matches marked."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby

lazy from pygments.lexer import Lexer
lazy from pygments.lexers import find_lexer_class_for_filename

from codeintel.model.code import Span
from codeintel.model.text import LONGEST_LINE
from codeintel.render.markup import Markup, markup

# By the start of a Pygments token's name; the first that fits counts.
_LOOKS = {
    "Token.Comment.Preproc": "ci-k",
    "Token.Comment": "ci-c",
    "Token.Literal.String.Doc": "ci-c",
    "Token.Literal.String": "ci-s",
    "Token.Literal.Number": "ci-v",
    "Token.Keyword.Constant": "ci-v",
    "Token.Keyword.Type": "ci-v",
    "Token.Keyword": "ci-k",
    "Token.Operator.Word": "ci-k",
    "Token.Name.Function": "ci-f",
    "Token.Name.Class": "ci-f",
    "Token.Name.Decorator": "ci-f",
}


def clip(line: str) -> str:
    """A hit is clipped already, and may be two characters longer for it."""
    return line if len(line) <= LONGEST_LINE + 2 else f"{line[:LONGEST_LINE]}… ({len(line) - LONGEST_LINE:,} more)"


def looks_of(path: str, lines: Sequence[str]) -> Iterator[list[str]]:
    """For each of a run of lines, the class of each character."""
    text, lexer = "".join(f"{line}\n" for line in lines), _lexer(path.rpartition("/")[2])
    looks: list[str] = []
    for _, token, piece in lexer.get_tokens_unprocessed(text) if lexer else ():
        looks += [_look(token)] * len(piece)
    at = 0
    for line in lines:
        yield looks[at : at + len(line)]
        at += len(line) + 1


def coloured(line: str, looks: Sequence[str] = (), spans: Iterable[Span] = ()) -> Markup:
    """The text is always the line's own, whatever a lexer made of it."""
    classes = [*looks, *[""] * (len(line) - len(looks))]
    for span in spans:
        classes[span.start : span.end] = ["mark"] * len(classes[span.start : span.end])
    pieces: list[object] = []
    at = 0
    for look, run in groupby(classes):
        text = line[at : (at := at + len([*run]))]
        pieces.append(
            t"<mark>{text}</mark>" if look == "mark" else t'<span class="{look}">{text}</span>' if look else text
        )
    return markup(pieces)


@lru_cache(512)
def _lexer(name: str) -> Lexer | None:
    # Pygments tries every pattern that it knows, and every plugin, on each name.
    stem, _, ending = name.rpartition(".")
    if stem not in ("", "any", "CMakeLists"):
        return _lexer(f"any.{ending}")
    kind = find_lexer_class_for_filename(name)
    # Before Pygments 3, PHP that does not start with <?php is otherwise taken for plain text.
    return kind(startinline=True) if kind else None


@lru_cache(512)
def _look(token: object) -> str:
    return next((look for start, look in _LOOKS.items() if str(token).startswith(start)), "")
