"""What a server says of itself: its repositories, and whether it is well."""

import time
from datetime import UTC, datetime
from urllib.parse import quote

from codeintel.backends.opengrok import lucene, pages, rest
from codeintel.backends.opengrok.server import Server
from codeintel.model.errors import AuthError, Error, counted
from codeintel.model.history import Ref, RefKind
from codeintel.model.reports import Checkout, Health
from codeintel.model.results import Gap, GapKind, Results
from codeintel.transport.tasks import attempt, both, each


async def checkouts(server: Server, repo: str | None) -> list[Checkout]:
    """The home page lists them, unless it is set not to; then only a token will do."""
    repos = await server.repos(repo)
    if listed := (await server.home()).checkouts:
        return sorted((each for each in listed if repo in (None, each.repo)), key=lambda c: (c.repo, c.path))
    await server.check_has_projects("list its checkouts or their branches")

    async def describe(path: str) -> Checkout:
        async def ask(name: str) -> str | None:
            return await server.api(f"repositories/property/{name}", rest.text, {"repository": path}) or None

        kind, remote, branch, version = await each(ask, ["type", "parent", "branch", "currentVersion"])
        return Checkout(*server.split(path), kind, remote, branch, pages.head_in(version or ""))

    paths = await each(lambda name: server.api(f"projects/{quote(name, safe='')}/repositories", rest.names), repos)
    return await each(describe, [path for part in paths for path in part])


async def refs(server: Server, repo: str | None) -> Results[Ref]:
    found = (
        Ref(server.name, checkout.repo, checkout.branch, RefKind.BRANCH, checkout.head)
        for checkout in await checkouts(server, repo)
        if checkout.branch and checkout.head and not checkout.path
    )
    message = "OpenGrok knows only the branch that it has checked out, and not which commits have tags."
    return Results.whole(found, [Gap(GapKind.UNSUPPORTED, server.name, message, "Ask a checkout.")])


async def health(server: Server) -> Health:
    started, details, problems = time.monotonic(), {"url": server.http.url}, []

    async def check_reading() -> None:
        found = await server.search({"full": lucene.EVERY_FILE}, None, 0, 1)
        details["files"] = f"{found.total} or more" if found.is_floor else str(found.total)
        if not found.rows:
            problems.append("Its index is empty, or shows this user nothing.")
        for repo, path in (server.split(row.path) for row in found.rows):
            await server.content(server.root(repo).file(path))

    async def check_token() -> None:
        # Any token passes on the routes that need none.
        refusal = await attempt(server.api("projects", rest.names)) if server.http.has_token else None
        if isinstance(refusal, AuthError):
            problems.append("It refused the token. Over plain HTTP it takes one only if allowInsecureTokens is set.")

    try:
        server.forget()
        home = await server.home()
        details |= {"version": home.version or "unknown", "projects": str(len(home.projects))}
        _, indexed = await both(
            both(check_reading(), check_token()), attempt(server.api("system/indextime", rest.moment))
        )
        details |= _index_age(home.indexed if isinstance(indexed, Error) else indexed)
        details["search"] = "REST" if server.router.has_api else "web pages"
    except Error as error:
        problems.append(str(error))
    return Health(server.name, "opengrok", not problems, time.monotonic() - started, details, tuple(sorted(problems)))


def _index_age(indexed: datetime | str) -> dict[str, str]:
    found = (indexed, "") if isinstance(indexed, datetime) else pages.java_time(indexed)
    if found is None:
        return {"indexed": str(indexed) or "unknown"}
    moment, zone = found
    minutes = max(int((datetime.now(UTC) - moment).total_seconds() / 60), 0)
    size, unit = (1440, "day") if minutes >= 2880 else (60, "hour") if minutes >= 120 else (1, "minute")
    age = counted(minutes // size, unit) + (f", give or take the offset of {zone}" if zone else "")
    return {"indexed": str(indexed) if zone else moment.isoformat(timespec="seconds"), "index age": age}
