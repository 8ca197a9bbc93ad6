"""One verdict for each source, whatever is wrong with it."""

import asyncio
import time
from collections.abc import Callable, Sequence

from codeintel.backends.several import FirstOf, Together
from codeintel.client import Client
from codeintel.model.errors import Error
from codeintel.model.reports import Health
from codeintel.transport.tasks import each

_KINDS: dict[type, str] = {Together: "together", FirstOf: "first_of"}


async def check(names: Sequence[str], connect: Callable[[str], Client], seconds: float) -> list[Health]:
    def opened(name: str) -> tuple[str, Client | Error]:
        try:
            return name, connect(name)
        except Error as error:
            return name, error

    # All before any clock starts: a keychain may wait for the user to unlock it.
    clients = [opened(name) for name in names]
    return await each(lambda pair: _health(*pair, seconds), clients, width=len(clients))


async def _health(name: str, client: Client | Error, seconds: float) -> Health:
    if isinstance(client, Error):
        return Health(name, "unknown", False, 0, {}, (str(client),))
    started, kind = time.monotonic(), type(client.backend)
    details: dict[str, str] = {}
    try:
        async with client, asyncio.timeout(seconds):
            found = await client.health()
    except TimeoutError:
        problems = [f"It did not answer in {seconds:g} seconds."]
    except Error as error:
        problems = [str(error)]
    else:
        if kind not in _KINDS:
            return found[0]
        details["members"] = ", ".join(member.origin for member in found)
        problems = [f"{member.origin}: {problem}" for member in found for problem in member.problems]
    backend = _KINDS.get(kind, kind.__name__.lower())
    return Health(name, backend, not problems, time.monotonic() - started, details, tuple(problems))
