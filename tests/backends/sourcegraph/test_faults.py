"""Refusals, partial answers and broken streams, as hand-made replies from a stand-in server."""

import ssl

import pytest
import trustme

from codeintel import AuthError, ConfigError, File, GapKind, NotFound, Unavailable, Unsupported
from tests.backends.sourcegraph import handmade as h
from tests.fixture.answers import gap_kinds, places
from tests.fixture.standin import page, reply

HIT = h.event("matches", [h.match("a.txt", "needle")])


async def streamed(code):
    async with code.stream("needle") as stream:
        return [hit async for hit in stream], stream.gaps


async def searched(code):
    hits = await code.search("needle")
    return list(hits), hits.gaps


QUESTIONS = {
    "search": searched,
    "stream": streamed,
    "read": lambda code: code.read("a.txt", repo="r"),
    "repos": lambda code: code.repos(),
    "history": lambda code: code.history(repo="r"),
    "deep": lambda code: code.backend.deep_search("Why?"),
}
both_ways = pytest.mark.parametrize("find", [searched, streamed])


@pytest.mark.parametrize("question", QUESTIONS)
async def test_n8_a_sign_in_page_is_an_error_that_names_the_setting(serve, question):
    code, _ = await serve(lambda r: page("Sign in") if r.path == "/login" else reply(status=302, Location="/login"))
    with pytest.raises(AuthError, match=r"sign in.*token"):
        await QUESTIONS[question](code)


async def test_n8_a_sign_in_page_is_not_a_files_bytes(serve):
    def answer(request):
        return page("Sign in") if "/raw/" in request.path else h.each_row(request, lambda row: h.blob(row, "\ufffd"))

    code, _ = await serve(answer)
    with pytest.raises(AuthError, match="sign in"):
        await code.read("a.txt", repo="r")


@both_ways
async def test_n8_a_private_authority_names_the_setting_that_trusts_it(serve, tmp_path, find):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    code, _ = await serve(ssl=context)
    with pytest.raises(ConfigError, match="set ca"):
        await find(code)
    code, _ = await serve(ssl=context, ca=tmp_path / "ca.pem")
    assert await find(code) == ([], ())


@both_ways
@pytest.mark.parametrize(
    ("status", "error"), [(401, AuthError), (403, AuthError), (404, ConfigError), (500, Unavailable)]
)
async def test_a_refusal_is_an_error_without_the_token(serve, find, status, error):
    code, _ = await serve(lambda request: reply("sgp_secret is wrong", status), token="sgp_secret")
    with pytest.raises(error) as caught:
        await find(code)
    assert "secret" not in f"{caught.value} {code!r}"


@pytest.mark.parametrize(("token", "sent"), [("sgp_1", "token sgp_1"), ("sgo_at_1", "Bearer sgo_at_1"), (None, None)])
async def test_each_kind_of_token_has_its_scheme(serve, token, sent):
    code, server = await serve(token=token)
    await streamed(code)
    assert {request.headers.get("authorization") for request in server.requests} == {sent}


async def test_a_stream_is_not_redirected_to_another_origin(serve):
    _, other = await serve()
    code, _ = await serve(lambda request: reply(status=302, Location=other.url), token="sgp_1")
    with pytest.raises(AuthError, match="not followed"):
        await streamed(code)
    assert other.requests == []


async def test_health_says_when_the_token_is_ignored(serve):
    def answer(request):
        if h.asks(request, "site") or h.asks(request, "currentUser"):
            return h.each_row(request, lambda row: {"productVersion": "6.1"} if h.asks(request, "site") else None)
        return None

    code, _ = await serve(answer, token="sgo_at_1")
    [health] = await code.health()
    assert (health.ok, health.details["user"], health.details["version"]) == (False, "anonymous", "6.1")


@both_ways
@pytest.mark.parametrize(
    ("ending", "kind", "words"),
    [
        (h.progress(1, "shard-timeout") + h.DONE, GapKind.TIMEOUT, "repository slow"),
        (h.progress(1, "repository-cloning") + h.DONE, GapKind.UNAVAILABLE, "repository slow"),
        (h.progress(1, "a-new-reason") + h.DONE, GapKind.UNAVAILABLE, "a-new-reason"),
        (h.progress(1, milliseconds=48_001) + h.DONE, GapKind.TIMEOUT, "48 seconds"),
        (h.progress(1) + h.event("alert", {"title": "Timed out while searching"}) + h.DONE, GapKind.TIMEOUT, "Timed"),
        (h.progress(1) + h.event("error", {"message": "boom"}) + b"boom\n" + h.DONE, GapKind.UNAVAILABLE, "boom"),
        (h.progress(1), GapKind.UNAVAILABLE, "before it was done"),
        (b'event: matches\ndata: [{"type": "con', GapKind.UNAVAILABLE, "before it was done"),
        (h.progress(9) + h.DONE, GapKind.LIMIT, ""),
    ],
    ids=["slow", "cloning", "unknown", "deadline", "alert", "error", "no-done", "torn", "lost-event"],
)
async def test_n9_n10_a_partial_search_keeps_its_hits_and_gives_the_reason(serve, find, ending, kind, words):
    code, _ = await serve(h.searching(HIT, ending))
    hits, gaps = await find(code)
    assert (places(hits), {gap.kind for gap in gaps}) == (["a.txt:1"], {kind})
    assert words in gaps[0].message


@both_ways
@pytest.mark.parametrize("body", [b"", h.event("error", {"message": "boom"}) + h.DONE, b"event: matches\ndata: 3\n\n"])
async def test_n10_a_failure_with_no_hit_is_an_error(serve, find, body):
    code, _ = await serve(h.searching(body))
    with pytest.raises(Unavailable):
        await find(code)


@both_ways
async def test_n10_a_large_event_is_read_whole(serve, find):
    code, _ = await serve(h.searching(h.event("matches", [h.match("a.txt", "€" * 700_000 + "needle")]), h.DONE))
    [hit], gaps = await find(code)
    assert (hit.line, hit.text[-8:], gaps) == (1, "€€needle", ())


async def test_a_partial_search_is_not_cached_and_a_whole_one_is(serve):
    endings = [h.progress(1, "shard-timeout"), h.progress(1)]
    code, server = await serve(lambda r: h.stream(HIT, endings.pop(0), h.DONE) if "stream" in r.path else None)
    assert [(await code.search("needle")).complete for _ in range(3)] == [False, True, True]
    assert len(server.asked("stream")) == 2


async def test_a_file_that_comes_twice_is_one(serve):
    code, _ = await serve(h.searching(HIT, HIT, h.DONE))
    assert places((await searched(code))[0]) == places((await streamed(code))[0]) == ["a.txt:1"]


async def test_a_hit_from_an_index_that_lags_is_checked_against_the_file(serve):
    def answer(request):
        if h.asks(request, "content"):
            return h.each_row(request, lambda row: h.blob(row, "moved\nneedle\n"))
        return h.searching(h.event("matches", [h.match("a.txt", "needle", commit="b" * 40)]), h.DONE)(request)

    code, _ = await serve(answer)
    hits = await code.search("needle")
    assert (places(hits), gap_kinds(hits)) == (["a.txt:2"], [GapKind.SKIPPED])


async def test_n9_an_error_beside_data_fails_only_its_own_repository(serve):
    def answer(request):
        if h.asks(request, "repositories("):
            return h.each_row(request, lambda row: h.page([{"name": "cloning"}, {"name": "r"}]))
        refs = {
            "name": "r",
            "branches": h.page([{"abbrevName": "main", "target": {"oid": h.HEAD}}]),
            "tags": h.page([]),
        }
        errors = [{"message": "repository does not exist (clone in progress): cloning", "path": ["a0", "branches"]}]
        return h.each_row(request, lambda row: refs if row["repo"] == "r" else None, errors=errors)

    code, server = await serve(answer)
    refs = await code.refs()
    assert ([ref.repo for ref in refs], gap_kinds(refs)) == (["r"], [GapKind.UNAVAILABLE])
    assert "clone in progress" in refs.gaps[0].message
    assert await code.refs() == refs
    assert sum(h.asks(request, "branches") for request in server.requests) == 2


@pytest.mark.parametrize("body", [{"data": None, "errors": [{"message": "boom", "path": ["a0"]}]}, {"data": None}, []])
async def test_n9_no_data_is_an_error(serve, body):
    code, _ = await serve(lambda request: h.as_json(body))
    with pytest.raises(Unavailable):
        await code.repos()


async def test_reads_are_batched_and_a_batch_that_costs_too_much_is_taken_apart(serve):
    most = 100

    def answer(request):
        if len(h.rows(request)) > most:
            return h.as_json(
                {"errors": [{"message": "no", "extensions": {"code": "ErrQueryComplexityLimitExceeded"}}]}, 400
            )
        return h.each_row(request, lambda row: h.blob(row, row["path"]))

    code, server = await serve(answer, cache_seconds=0)
    files = [File("graph", "r", None, f"{number}.py", None) for number in range(30)]
    assert [document.text for document in await code.backend.read(files)] == [file.path for file in files]
    assert len(server.requests) == 2
    most = 1
    assert [document.text for document in await code.backend.read(files)] == [file.path for file in files]


async def test_a_file_over_the_cap_is_an_error_that_names_the_setting(serve):
    def answer(request):
        return h.each_row(request, lambda row: h.blob(row, "x" * 5000 * h.asks(request, "content")))

    code, _ = await serve(answer, reply_megabytes=0.001)
    with pytest.raises(Unsupported, match="reply_megabytes"):
        await code.read("a.txt", repo="r")


async def test_a_repository_with_no_commit_has_no_files_hits_or_history(serve):
    def answer(request):
        if h.asks(request, "branches"):
            return h.each_row(request, lambda row: {"name": "r", "branches": h.page([]), "tags": h.page([])})
        return h.each_row(request, lambda row: {"name": "r", "commit": None}) if h.asks(request, "commit(") else None

    code, _ = await serve(answer)
    for found in (await code.ls(repo="r"), await code.search("x", repo="r"), await code.history(repo="r")):
        assert (list(found), found.complete) == ([], True)


async def test_a_path_that_is_not_found_names_a_repository_that_could_not_be_asked(serve):
    def answer(request):
        if h.asks(request, "repositories("):
            return h.each_row(request, lambda row: h.page([{"name": "cloning"}, {"name": "r"}]))
        errors = [{"message": "repository does not exist (clone in progress): cloning", "path": ["a0", "commit"]}]
        return h.each_row(request, lambda row: h.commit(row, path=None), errors=errors) if request.body else None

    code, _ = await serve(answer)
    with pytest.raises(NotFound, match="clone in progress"):
        await code.read("a.txt")


def past(logs):
    """An `answer` in which `old` is gone, and `logs(request)` is the reply about its commits."""

    def answer(request):
        if h.asks(request, "ancestors"):
            return logs(request)
        if h.asks(request, "__typename") and h.rows(request)[0]["path"]:
            return h.each_row(request, lambda row: h.commit(row, path=None))
        return None

    return answer


@pytest.mark.parametrize(
    ("unknown", "dated"), [("afterCursor", "afterDate"), ("afterDate", "after")], ids=["7.6", "7.5"]
)
async def test_a_date_goes_under_the_name_that_the_server_has_for_it(serve, unknown, dated):
    def answer(request):
        if h.asks(request, unknown):
            return h.as_json({"errors": [{"message": f'Unknown argument "{unknown}" on field "ancestors".'}]})
        return (
            h.each_row(request, lambda row: h.commit(row, ancestors=h.page([])))
            if h.asks(request, "ancestors")
            else None
        )

    code, server = await serve(answer)
    assert (await code.history(repo="r", since="2024-01-02T00:00Z")).complete
    assert h.asks(server.requests[-1], f"{dated}: $since")
    assert h.rows(server.requests[-1])[0]["since"] == "2024-01-02T00:00:00+00:00"


async def test_a_log_that_fails_does_not_mean_that_a_path_never_was(serve):
    code, _ = await serve(past(lambda r: h.each_row(r, h.commit, errors=[{"message": "boom", "path": ["a0"]}])))
    with pytest.raises(Unavailable, match="boom"):
        await code.history("old", repo="r")


@pytest.mark.parametrize(
    ("touched", "found", "gaps"),
    [(["old/a", "old/b"], ["1", "2"], []), (["old", None], ["1"], [GapKind.SKIPPED])],
    ids=["former-folder", "copied-file"],
)
async def test_changed_reads_every_commit_of_a_path_or_says_that_it_did_not(serve, touched, found, gaps):
    def node(oid):
        name, author = touched[int(oid) - 1], {"date": "2024-01-01T00:00:00Z", "person": {"name": "A", "email": "a@b"}}
        patch = f"diff --git {name} {name}\n--- {name}\n+++ {name}\n@@ -1,1 +1,1 @@\n-hay\n+needle\n" if name else ""
        diff = {"fileDiffs": {"rawDiff": patch, "nodes": []}}
        return {"oid": oid, "message": oid, "author": author, "parents": [{"oid": "0"}], "diff": diff}

    def answer(request):
        if h.asks(request, "fileDiffs") and not h.asks(request, "ancestors"):
            return h.each_row(request, lambda row: h.commit(row, **node(row["rev"])))
        nodes = [node("1"), node("2")]
        return past(lambda r: h.each_row(r, lambda row: h.commit(row, ancestors={"nodes": nodes})))(request)

    code, _ = await serve(answer)
    commits = await code.history("old", repo="r", changed="needle")
    assert ([commit.id for commit in commits], gap_kinds(commits)) == (found, gaps)
