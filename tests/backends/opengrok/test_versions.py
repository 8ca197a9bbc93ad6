"""What depends on a server's version, size or language. The replies are made by hand, and come from a stand-in."""

import json
from datetime import UTC, datetime

import pytest

from codeintel import Unavailable, Unsupported
from tests.backends.opengrok.test_routes import SIGN_IN, connected, searching
from tests.fixture.answers import paths
from tests.fixture.standin import HOME, page, reply

FILES = [f"/p/{number:02}.c" for number in range(50)]


def grok(body="", version="1.14.15", status=200):
    return page(HOME.replace("1.14.15", version).replace("<body>", f"<body>{body}"), status)


def counting(version, by_rest):
    """A server whose REST search knows only the first files. Its pages know them all."""

    def answer(request):
        query = request.query
        start = int(query.get("start", 0))
        if request.path.endswith("/api/v1/search"):
            shown = FILES[:by_rest][start : start + int(query["maxresults"])]
            body = {"resultCount": by_rest, "results": {path: [] for path in shown}}
            return reply(json.dumps(body), kind="application/json")
        rows = "".join(
            f'<tr><td class="f"><a href="/source/xref{path}"></a></td><td></td></tr>'
            for path in FILES[start : start + int(query.get("n", 0))]
        )
        heading = f'<p class="pagetitle">(Results 1 - 2 of {len(FILES)})</p>'
        return grok(f'<div id="results">{heading}<table>{rows}</table></div>', version)

    return answer


@pytest.fixture
def small(monkeypatch):
    """The thresholds, scaled down to the 50 files."""
    monkeypatch.setattr("codeintel.backends.opengrok.server._COUNTED_BY_REST", 21)
    monkeypatch.setattr("codeintel.backends.opengrok.server._COUNTED_BY_PAGE", 10)
    monkeypatch.setattr("codeintel.backends.opengrok.server._ROWS_ON_A_PAGE", 6)
    monkeypatch.setattr("codeintel.backends.opengrok.files._LISTED_AT_ONCE", 15)


@pytest.mark.parametrize(("version", "by_rest"), [("1.13.32", 22), ("1.14.11", 22), ("1.14.12", 50)])
async def test_a_listing_goes_past_where_an_older_server_stops_counting(small, version, by_rest):
    async with connected(counting(version, by_rest)) as (code, server):
        files = await code.find_files("*.c", limit=None)
        assert (["/p/" + path for path in paths(files)], files.complete) == (FILES, True)
        sizes = {int(request.query["n"]) for request in server.asked("/source/search")}
        assert sizes == (set() if by_rest == 50 else {6, 3})
        assert (await code.backend.query(path="c", limit=2)).total == (50 if by_rest == 50 else None)


async def test_a_token_does_not_bring_back_deleted_files():
    def answer(request):
        return reply('["/p/a.c", "/p/gone.c"]') if request.path.endswith("/files") else searching(request, "/p/a.c")

    async with connected(answer, token="t") as (code, _):
        assert paths(await code.find_files("*.c", repo="p")) == ["a.c"]


@pytest.mark.parametrize(
    ("version", "kept"),
    [
        ("1.14.1", ["v1.0", "a-b"]),
        ("1.14.2", []),
        ("1.14.16", []),
        ("1.14.17", ["v1.0"]),
        ("1.15.0-SNAPSHOT", ["v1.0"]),
        ("unknown", []),
    ],
)
@pytest.mark.parametrize("rev", ["v1.0", "a-b"])
async def test_a_revision_is_sent_only_to_a_version_that_keeps_it(version, kept, rev):
    async with connected(lambda r: reply(r.query["r"]) if "/raw/" in r.path else grok(version=version)) as (code, _):
        if rev in kept:
            assert (await code.read("a.c", repo="p", rev=rev)).text == rev
        else:
            with pytest.raises(Unsupported, match="misread"):
                await code.read("a.c", repo="p", rev=rev)


def dated(day):
    def answer(request):
        row = f"<tr><td>abcdef12</td><td>{day}</td><td>A</td><td></td></tr>"
        return page("", 403) if "/api/" in request.path else grok(f'<table id="revisions">{row}</table>')

    return answer


@pytest.mark.parametrize("day", ["05-Sep-2024", "05-Sept-2024", "05-9月-2024", "05-9월-2024"])
async def test_a_month_may_be_british_or_a_number(day):
    async with connected(dated(day)) as (code, _):
        assert [commit.date for commit in await code.history()] == [datetime(2024, 9, 5, tzinfo=UTC)]


async def test_a_month_in_another_language_is_not_guessed():
    async with connected(dated("05-marrask.-2024")) as (code, _):
        with pytest.raises(Unsupported, match=r"marrask.*English"):
            await code.history()


async def test_a_missing_index_is_not_the_fault_of_the_query():
    error = grok('<title>Search Error</title><div id="results"><p>Index database not found.</p></div>', status=500)
    async with connected(lambda request: error if "search" in request.path else None) as (code, _):
        with pytest.raises(Unavailable, match="Index database not found"):
            await code.backend.query("a", sort="fullpath")


async def test_a_symlink_that_the_server_will_not_follow_is_not_listed():
    replies = {"projects/indexed": '["p"]', "list": '[null, {"path": "/p/a.c", "isDirectory": false}]'}

    def answer(request):
        route = request.path.partition("/api/v1/")[2]
        return reply(replies[route]) if route in replies else None if route else SIGN_IN

    async with connected(answer) as (code, _):
        assert paths(await code.ls()) == ["a.c"]
