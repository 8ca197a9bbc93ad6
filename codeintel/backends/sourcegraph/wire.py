"""What every kind of reply shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from codeintel.model.errors import AuthError, ConfigError, Unavailable
from codeintel.transport.http import SIGN_IN_ADVICE, Reply

Data = dict[str, Any]


def check(reply: Reply, media_type: str) -> None:
    if reply.status in (401, 403):
        raise AuthError(f"{reply.url} refused the request (HTTP {reply.status}). {SIGN_IN_ADVICE}")
    if reply.status == 404:
        raise ConfigError(f"There is nothing at {reply.url}. Is this source's URL that of a Sourcegraph's home page?")
    if reply.status != 200:
        raise Unavailable(f"{reply.url} failed (HTTP {reply.status}).")
    if reply.media_type == "text/html":
        raise AuthError(f"{reply.url} answered with a web page, probably to sign in. {SIGN_IN_ADVICE}")
    if reply.media_type != media_type:
        raise Unavailable(f"{reply.url} answered with {reply.media_type or 'no type'}, not {media_type}.")


@contextmanager
def understanding(url: str) -> Iterator[None]:
    """A reply of another shape is the server's failure."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Unavailable(f"The reply from {url} is not Sourcegraph's, or was cut.") from error


def raw(reply: Reply) -> bytes | None:
    """A file's bytes, which are always labelled as plain text; None if it is not there."""
    if reply.status == 404:
        return None
    check(reply, "text/plain")
    return reply.body
