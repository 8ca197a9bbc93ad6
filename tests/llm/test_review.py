"""What is asked when, within which budgets, and what is remembered. The model is a stand-in."""

import asyncio

import pytest

import codeintel
from tests.llm.standins import AGAIN, PAUSE, QUESTION, SEND, call, failure, finish, places, said

CHECKING = {"read", "outline", "finish"}
SEARCHING = {*CHECKING, "search", "find_files", "definitions", "references"}


async def test_a_sure_finding_returns_at_once_unless_an_answer_is_wanted(client, serve, ranking):
    ranking.confidence = 0.9
    model = await serve(finish(SEND, answer=["It posts [src/upload.py:5]."]))
    code = client(model)
    assert (places(await code.explore(QUESTION)), model.requests) == ([SEND, AGAIN], [])
    found = await code.explore(QUESTION, answer=True)
    assert (found.answer, found[0].confidence, model.offered(0)) == ("It posts [src/upload.py:5].", 0.9, CHECKING)


async def test_middling_candidates_are_checked_and_the_chosen_come_first(client, serve):
    model = await serve(finish(AGAIN, AGAIN, ("src/upload.py", 9, 10)))
    found = await client(model).explore(QUESTION)
    assert (places(found), found.complete, found.total, model.offered(0)) == ([AGAIN, SEND], True, 2, CHECKING)
    assert (found[0].symbol.name, found[0].text, found[0].text_line) == ("send_again", "def send_again(blob):", 8)
    assert [(one.reason, one.confidence) for one in found] == [("model: it retries", 0.5), ("ranked", 0.5)]
    assert "src/upload.py:8-11\\n8 def send_again(blob):\\n9     for attempt" in model.heard


async def test_a_check_that_finds_nothing_leads_to_a_search(client, serve, ranking):
    ranking.places = (SEND,)
    model = await serve(finish(), call("definitions", name="pause"), finish(PAUSE))
    found = await client(model).explore(QUESTION, limit=1)
    assert (places(found), said(found)) == ([PAUSE], "limit: Showing the best 1 of 2 places. Raise the limit.")
    assert [model.offered(0), model.offered(1)] == [CHECKING, SEARCHING]


async def test_a_low_limit_does_not_cut_what_the_model_chooses_from(client, serve):
    found = await client(await serve(finish(AGAIN))).explore(QUESTION, limit=1)
    assert (places(found), said(found)) == ([AGAIN], "")


async def test_a_place_is_a_repeat_only_of_one_that_is_kept(client, serve):
    model = await serve(finish(SEND, ("src/upload.py", 5, 8), AGAIN))
    assert [one.reason for one in await client(model).explore(QUESTION)] == ["model: it retries"] * 2


async def test_with_no_candidates_it_searches_and_says_if_it_finds_nothing(client, serve, ranking):
    ranking.places = ()
    model = await serve(finish())
    found = await client(model, check_below=0).explore(QUESTION)
    assert (places(found), model.offered(0)) == ([], SEARCHING)
    assert "found no place" in said(found)


@pytest.mark.parametrize(
    ("asked", "result"),
    [
        (call("read", path="src/backoff.py", start=2, end=99), "src/backoff.py:2\n2     return 2**attempt"),
        (call("read", path="src/backoff.py", start=9), "There are no such lines. The file has 2."),
        (call("outline", path="src/backoff.py"), "src/backoff.py:1-2 def pause(attempt)"),
        (call("search", text=r"time\.\w+", regex=True), "src/upload.py:10 time.sleep(attempt)"),
        (call("search", text="absent"), "Nothing was found."),
        (call("find_files", pattern="back"), "src/backoff.py"),
        (call("definitions", name="pause"), "src/backoff.py:1-2 def pause(attempt)"),
        (call("references", name="post"), "src/upload.py:5 return post(blob)"),
        (call("read", start="first"), "Wrong arguments. path: Missing required argument; start: Input should be"),
        (call("read", path="../outside"), "'../outside' leads outside the repository."),
    ],
)
async def test_a_tool_gives_its_result_or_what_was_wrong(client, serve, ranking, asked, result):
    ranking.confidence = 0.1
    model = await serve(asked, finish(AGAIN))
    assert (await client(model).explore(QUESTION)).complete
    assert model.results()[0].startswith(result)


async def test_the_last_turn_can_only_finish(client, serve, ranking):
    ranking.confidence = 0.1
    model = await serve(call("search", text="send"))
    found = await client(model, turns=3).explore(QUESTION)
    assert (places(found), len(model.requests)) == ([SEND, AGAIN], 3)
    assert said(found) == "limit: The model did not finish in 3 turns. Raise turns in [models]."
    assert [model.offered(1), model.offered(2)] == [SEARCHING, {"finish"}]
    assert model.body(1)["tool_choice"] == model.body(2)["tool_choice"] == "required"


@pytest.mark.parametrize(("budget", "requests"), [(4000, 0), (12_000, 1), (30_000, 2), (45_000, 4)])
async def test_no_request_starts_that_could_pass_the_budget(client, serve, ranking, budget, requests):
    ranking.confidence = 0.1
    model = await serve(call("search", text="send"), tokens=9000)
    found = await client(model.provider(["a", "b"]), tokens=budget).explore(QUESTION)
    assert (places(found), len(model.requests)) == ([SEND, AGAIN], requests)
    assert "could pass its budget" in said(found)


async def test_a_spent_budget_does_not_hide_the_models_that_failed(client, serve):
    model = await serve(failure(401), "It is in upload.py.")
    found = await client(model.provider(["a", "b"]), turns=1).explore(QUESTION)
    assert said(found).startswith(f"limit: The model did not finish in 1 turn. a at {model.server.url}: it refused")


async def test_a_turn_has_a_few_calls_and_each_a_bounded_result(client, serve, folder):
    (folder / "big.py").write_text(f"x = '{'é' * 5000}'\n" * 500, "utf-8")
    model = await serve(call("read", path="big.py") * 6, finish(AGAIN))
    await client(model).explore(QUESTION)
    assert [text.endswith("(There is more.)") for text in model.results()] == [True] * 4 + [False] * 2
    assert max(len(text.encode()) for text in model.results()) < 6100


async def test_the_deadline_ends_it_and_a_cancel_is_not_taken_for_a_failure(client, serve):
    arrived = asyncio.Event()
    model = await serve(lambda: arrived.set() or asyncio.Event().wait(), finish(AGAIN), asyncio.Event().wait)
    code = client(model)
    asking = asyncio.create_task(code.explore(QUESTION))
    await asyncio.wait_for(arrived.wait(), 60)
    asking.cancel()
    with pytest.raises(asyncio.CancelledError):
        await asking
    assert (await code.explore(QUESTION)).complete
    found = await client(model, deadline=0.05).explore(QUESTION)
    assert places(found) == [SEND, AGAIN]
    assert said(found).startswith("timeout: The model did not finish in 0.05 s.")


@pytest.mark.parametrize(
    ("path", "text", "is_asked_again"),
    [
        ("notes.txt", "Nothing about it.\n", False),
        ("src/upload.py", "# Past the lines that were shown.\n", True),
        ("src/backoff.py", "# In a file that it cited.\n", True),
        ("src/new.py", "def pause(): ...\n", True),
        ("src/new.py", "absent = 1\n", True),
    ],
)
async def test_a_verdict_is_remembered_while_what_it_rests_on_is_unchanged(
    client, serve, ranking, folder, path, text, is_asked_again
):
    ranking.confidence = 0.1
    turns = [call("search", text="absent") + call("definitions", name="pause"), finish(PAUSE)]
    model = await serve(*turns, *turns)
    code = client(model)
    first = await code.explore(QUESTION)
    assert (await code.explore(f" {QUESTION}\n"), len(model.requests)) == (first, 2)
    with (folder / path).open("a") as file:
        file.write(text)
    assert await code.explore(QUESTION) == first
    assert len(model.requests) == (4 if is_asked_again else 2)


async def test_another_question_filter_or_candidate_is_asked_anew(client, serve, ranking):
    model = await serve(finish(AGAIN, answer=["It loops [src/upload.py:9]."]))
    code = client(model)
    for _ in range(2):
        await code.explore(QUESTION)
        await code.explore(QUESTION.upper())
        await code.explore(QUESTION, skip=["tests"])
        assert (await code.explore(QUESTION, answer=True)).answer == "It loops [src/upload.py:9]."
    ranking.places = (AGAIN, PAUSE)
    await code.explore(QUESTION)
    assert len(model.requests) == 5


@pytest.mark.parametrize("fault", [failure(503), finish(), finish(SEND, ("src/none.py", 1, 2))])
async def test_a_failure_is_not_remembered(client, serve, ranking, fault):
    ranking.confidence = 0.1
    code = client(await serve(fault, finish(AGAIN)), cooldown=0)
    assert not (await code.explore(QUESTION)).complete
    found = await code.explore(QUESTION)
    assert (places(found), found.complete) == ([AGAIN, SEND], True)


async def test_a_source_that_fails_a_tool_is_a_gap_and_is_not_remembered(client, serve, ranking, folder):
    class Flaky(codeintel.Local):
        def search(self, *given):
            raise codeintel.Unavailable("The index is down.")

    ranking.confidence = 0.1
    model = await serve(*[call("search", text="send"), finish(AGAIN)] * 2)
    code = client(model, source=[Flaky(folder)])
    for _ in range(2):
        assert said(await code.explore(QUESTION)) == "unavailable: The index is down. "
    assert len(model.requests) == 4
