"""The same client, blocking. It works where an event loop is already running, as in a notebook."""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine, Iterator
from functools import cache, wraps
from types import TracebackType
from typing import Any, Concatenate, Self

from codeintel import client, sources
from codeintel.analysis import search
from codeintel.model.code import Hit
from codeintel.model.results import Gap

__all__ = ["Client", "Stream", "connect", "wait"]


@cache
def _loop(process_id: int) -> asyncio.AbstractEventLoop:
    """One for each process, since a fork does not inherit the thread."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="codeintel", daemon=True).start()
    return loop


_starting = threading.Lock()


def wait[R](work: Coroutine[Any, Any, R]) -> R:
    """Run a coroutine where the blocking clients run, such as one of a backend's own methods."""
    with _starting:
        future = asyncio.run_coroutine_threadsafe(work, _loop(os.getpid()))
    try:
        return future.result()
    finally:
        future.cancel()  # On Ctrl-C, this ends the work and its children.


def _blocking[**P, R](
    method: Callable[Concatenate[client.Client, P], Coroutine[Any, Any, R]],
) -> Callable[Concatenate[Client, P], R]:
    @wraps(method)
    def call(self: Client, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return wait(method(self._client, *args, **kwargs))

    return call


class Stream:
    """Hits as they are found. Leaving the `with` block ends the search; `gaps` is final after the last hit."""

    def __init__(self, stream: search.Stream) -> None:
        self._stream = stream
        self._hits = self._flatten()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        wait(self._stream.__aexit__(kind, error, traceback))

    def __iter__(self) -> Iterator[Hit]:
        return self._hits

    @property
    def gaps(self) -> tuple[Gap, ...]:
        return self._stream.gaps

    @property
    def complete(self) -> bool:
        return self._stream.complete

    def _flatten(self) -> Iterator[Hit]:
        while hits := wait(self._stream.next_file()):
            yield from hits


def _streaming[**P](
    method: Callable[Concatenate[client.Client, P], search.Stream],
) -> Callable[Concatenate[Client, P], Stream]:
    @wraps(method, assigned=("__name__", "__doc__"))
    def call(self: Client, /, *args: P.args, **kwargs: P.kwargs) -> Stream:
        return Stream(method(self._client, *args, **kwargs))

    return call


class Client:
    """`codeintel.Client` without `await`. Get one from `codeintel.sync.connect`; `with` is optional."""

    def __init__(self, asynchronous: client.Client) -> None:
        self._client = asynchronous
        self.backend = asynchronous.backend

    def __repr__(self) -> str:
        return f"sync.{self._client!r}"

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.close()

    close = _blocking(client.Client.aclose)
    stream = _streaming(client.Client.stream)
    search = _blocking(client.Client.search)
    count = _blocking(client.Client.count)
    search_and_read = _blocking(client.Client.search_and_read)
    batch_search = _blocking(client.Client.batch_search)
    explore = _blocking(client.Client.explore)
    repos = _blocking(client.Client.repos)
    find_files = _blocking(client.Client.find_files)
    ls = _blocking(client.Client.ls)
    read = _blocking(client.Client.read)
    overview = _blocking(client.Client.overview)
    guidance = _blocking(client.Client.guidance)
    compile_info = _blocking(client.Client.compile_info)
    outline = _blocking(client.Client.outline)
    definitions = _blocking(client.Client.definitions)
    references = _blocking(client.Client.references)
    symbol_context = _blocking(client.Client.symbol_context)
    call_graph = _blocking(client.Client.call_graph)
    hierarchy = _blocking(client.Client.hierarchy)
    dependency_map = _blocking(client.Client.dependency_map)
    folder_map = _blocking(client.Client.folder_map)
    history = _blocking(client.Client.history)
    blame = _blocking(client.Client.blame)
    diff = _blocking(client.Client.diff)
    show = _blocking(client.Client.show)
    what_changed = _blocking(client.Client.what_changed)
    symbol_history = _blocking(client.Client.symbol_history)
    impact = _blocking(client.Client.impact)
    refs = _blocking(client.Client.refs)
    contributors = _blocking(client.Client.contributors)
    health = _blocking(client.Client.health)


def connect(*given: sources.Source, config: str | os.PathLike[str] | None = None, fallback: bool = False) -> Client:
    """A blocking client, for any source that `codeintel.connect` takes."""
    return Client(sources.connect(*given, config=config, fallback=fallback))
