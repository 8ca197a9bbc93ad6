"""The ways to one answer, and which of them a server closes to us."""

from collections.abc import Awaitable, Callable, Mapping

from codeintel.model.errors import AuthError, Error, NotFound

type Routes[T] = Mapping[str, Callable[[], Awaitable[T]]]
"""Best first. A name starts with `api` or `page`."""


class Router:
    def __init__(self) -> None:
        self._closed: set[str] = set()

    @property
    def has_pages(self) -> bool:
        return "page home" not in self._closed

    @property
    def has_api(self) -> bool:
        """Search is open on every version, so only a proxy closes it, and that closes all of the API."""
        return "api search" not in self._closed

    def try_again(self) -> None:
        """One refusal may have been a proxy's bad moment."""
        self._closed &= {"page home"}

    async def first[T](self, routes: Routes[T]) -> T:
        """The answer by the first route that is open. One counts as closed once a later one has answered for it."""
        refusals: dict[str, Error] = {}
        for name in sorted(routes, key=self._is_closed):
            try:
                answer = await routes[name]()
            except (AuthError, NotFound) as error:
                # The API's 404 may mean that the route is missing, but a page's is final.
                if isinstance(error, NotFound) and name.startswith("page"):
                    raise
                refusals[name] = error
            else:
                self._closed.discard(name)
                self._closed.update(refusals if answer is not None else ())
                return answer
        # Forbidden must never look absent, so the API's 404 counts only where it is known to answer for the pages.
        telling = AuthError if self.has_pages else NotFound
        raise max(reversed(refusals.values()), key=lambda error: isinstance(error, telling))

    def _is_closed(self, name: str) -> bool:
        return name in self._closed or (name.startswith("api") and not self.has_api)
