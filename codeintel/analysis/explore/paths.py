"""What a file's path says about it."""

from collections.abc import Iterable, Sequence

from codeintel.analysis.explore.question import Question
from codeintel.analysis.explore.traces import Pointer
from codeintel.analysis.explore.words import stem
from codeintel.query.categories import is_a
from codeintel.query.languages import is_code, language_of

_STANDS_FOR_FOLDER = ("index", "mod", "__init__", "init", "main", "base", "core")
_DATA = ("gettext", "html", "ini", "json", "markdown", "restructuredtext", "text", "toml", "xml", "yaml")
_ASKS_FOR = {
    "tests": "test spec fixture",
    "docs": "doc documentation documented readme guide tutorial example changelog install manual license",
    "data": "config configuration configured setting dependency version workflow ci manifest template yaml json",
}


def title(path: str) -> str:
    """The name that a file goes by: its own without the ending, after its folder's if it is such as `index.js`."""
    folder, _, name = path.rpartition("/")
    name = name.rpartition(".")[0] or name
    return f"{folder.rpartition('/')[2]}_{name}" if folder and name in _STANDS_FOR_FOLDER else name


def is_data(path: str) -> bool:
    """Whether a file is prose or settings, and no kind of program."""
    return language_of(path) in _DATA


def kind_of(path: str) -> str:
    kind = next((kind for kind in ("vendored", "generated", "tests", "docs") if is_a(kind, path)), None)
    if not kind and language_of(path) == "gettext":
        return "generated"  # It repeats the source's messages, once for each language.
    return kind or ("source" if is_code(path) else "data" if is_data(path) else "other")


def kinds_asked_for(question: Question) -> set[str]:
    stems = set(map(stem, question.words))
    return {kind for kind, words in _ASKS_FOR.items() if not stems.isdisjoint(map(stem, words.split()))}


def meant_by(pointer: Pointer, paths: Iterable[str]) -> Sequence[str]:
    """The paths that end most like it. It may be from another machine, or be a library's file of the same name."""
    wanted = [part for part in pointer.path.split("/") if part not in ("", ".", "..")][::-1]
    by_depth: dict[int, list[str]] = {}
    for path in paths:
        if path.endswith(wanted[0]):
            pairs = list(zip(path.split("/")[::-1], wanted, strict=False))
            depth = next((index for index, (ours, theirs) in enumerate(pairs) if ours != theirs), len(pairs))
            if depth >= min(2, len(pairs)):
                by_depth.setdefault(depth, []).append(path)
    return by_depth[max(by_depth)] if by_depth else []
