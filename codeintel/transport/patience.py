"""One call waits out a server's timeout once, however many requests it goes on to make.

A call may do without one reply, and ask for others. Those get a tenth of the timeout, since the server may have hung;
and if one of them runs out too, the rest are not sent. The next call starts afresh.
"""

import inspect
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any

_SHARES = (1.0, 0.1)
_timeouts: ContextVar[dict[object, int]] = ContextVar("timeouts")
"""How many have run out one after another, for each server."""


@contextmanager
def share_of_timeout(server: object) -> Iterator[float]:
    """For a request that starts now. The block raises `TimeoutError` if that was too little."""
    timeouts = _timeouts.get({})
    before = timeouts.get(server, 0)
    if before == len(_SHARES):
        raise TimeoutError
    try:
        yield _SHARES[before]
    except TimeoutError:
        timeouts[server] = max(timeouts.get(server, 0), before + 1)
        raise


def as_calls[T: type](kind: T) -> T:
    """Makes each public coroutine method of a class one call."""
    for name, method in vars(kind).items():
        if inspect.iscoroutinefunction(method) and not name.startswith("_"):
            setattr(kind, name, _as_call(method))
    return kind


def _as_call[**P, R](method: Callable[P, Coroutine[Any, Any, R]]) -> Callable[P, Coroutine[Any, Any, R]]:
    @wraps(method)
    async def call(*args: P.args, **kwargs: P.kwargs) -> R:
        with _timeouts.set(_timeouts.get({})):
            return await method(*args, **kwargs)

    return call
