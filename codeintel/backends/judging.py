"""What a backend does with text that it has to match itself."""

from collections.abc import Callable, Iterable
from functools import cache

from codeintel.backends.protocols import DefinitionShape, Mention
from codeintel.model.code import File
from codeintel.model.errors import Error
from codeintel.model.results import Gap, GapKind
from codeintel.query.languages import language_of
from codeintel.query.matcher import Matcher


def by_shape(shape: DefinitionShape) -> Callable[[File, str], Mention]:
    """Tells from the lines that hold the names whether a file may define one. Call that off the event loop."""

    @cache
    def defining(language: str) -> Matcher | None:
        pattern = shape(language)
        return Matcher(pattern) if pattern else None

    def mention(file: File, lines: str) -> Mention:
        matcher = defining(language_of(file.path) or "")
        try:
            return Mention(file, may_define=matcher is None or bool(matcher.hits(file, lines)))
        except TimeoutError:
            return Mention(file, may_define=True)

    return mention


def once_each(mentions: Iterable[Mention | None]) -> list[Mention]:
    """In order. A file that several batches of names found may define one if any of them says so."""
    found = sorted(filter(None, mentions), key=lambda m: (m.file.repo, m.file.path, m.may_define))
    return list({mention.file: mention for mention in found}.values())


def broken_off(file: File, error: Error | TimeoutError) -> Gap:
    """The gap of a search that could not go on from a file."""
    if isinstance(error, Error):
        return Gap(GapKind.UNAVAILABLE, file.origin, f"The search ended early, at {file.path}: {error}")
    message = f"The regex took too long in {file.path}; the rest was not searched."
    return Gap(GapKind.TIMEOUT, file.origin, message, "Simplify its repeats.")
