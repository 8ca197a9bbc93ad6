"""What a path may mean, and what every backend says when it leads nowhere, or to several places."""

from collections.abc import Callable, Collection, Mapping, Sequence

from codeintel.model.code import File
from codeintel.model.errors import Ambiguous, Error, NotFound, Unavailable, Unfound, Unsupported, some, suggest
from codeintel.query.scope import Scope, is_under

Place = tuple[str, str]
"""A repository, and a path in it."""
Reading = Mapping[str, str]
"""One meaning of a scope's path: what it is in each repository that may have it."""


def readings(repos: Sequence[str], path: str) -> list[Reading]:
    """Likeliest first: a path that starts with its repository's name, or one in any."""
    literal = dict.fromkeys(repos, path)
    prefixed = {repo: path[len(repo) + 1 :] for repo in repos if path and is_under(path, repo)}
    return [reading for reading in ([prefixed, literal] if len(repos) > 1 else [literal, prefixed]) if reading]


def covers(reading: Reading, place: Place) -> bool:
    return place[0] in reading and is_under(place[1], reading[place[0]])


def label(file: File) -> str:
    return f"{file.repo}/{file.path}".rstrip("/")


def check_repo(name: str | None, known: Collection[str]) -> None:
    if name is not None and name not in known:
        raise NotFound(f"No repository {name!r}.{suggest(name, known) or f' Known: {some(known, 10)}.'}")


def missing(scope: Scope, paths: Sequence[str]) -> NotFound:
    """The error for a path that is none of `paths`."""
    name = scope.path.rpartition("/")[2].casefold()
    namesakes = [path for path in paths if path.rpartition("/")[2].casefold() == name]
    near = [path for path in paths if path[:2] == scope.path[:2] and abs(len(path) - len(scope.path)) < 4]
    advice = f" Did you mean {' or '.join(namesakes[:3])}?" if namesakes else suggest(scope.path, near[:2000])
    return NotFound(f"No file or folder {scope.path!r}{f' at {scope.rev}' if scope.rev else ''}.{advice}")


def unanswered(errors: Sequence[Error]) -> Error:
    """The error when no repository could answer. What some lack may be in one that failed."""
    first = min(errors, key=lambda error: isinstance(error, Unsupported))
    failure = next((error for error in errors if isinstance(error, Unavailable)), None)
    return Unfound(f"{first} {failure}") if failure and failure is not first and isinstance(first, NotFound) else first


def only[A](found: Sequence[A], scope: Scope, label: Callable[[A], str]) -> A:
    if len(found) > 1:
        what = f"Several repositories have {scope.path!r}." if scope.path else "Say which repository."
        raise Ambiguous(what, map(label, found))
    return found[0]
