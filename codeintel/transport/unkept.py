"""Replies that failed in part. They are used, but not cached, since the next one may be whole."""

from collections.abc import Awaitable
from typing import cast


class Partial(Exception):
    """A reader raises this with its value, in place of returning it."""


async def even_partial[T](request: Awaitable[T]) -> T:
    try:
        return await request
    except Partial as partial:
        return cast("T", partial.args[0])
