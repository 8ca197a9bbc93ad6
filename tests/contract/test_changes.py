"""What changed, a definition's story, and who is affected."""

import pytest

from codeintel import Unsupported

RELEASE, DOCK, ADD = "Release berths", "Dock ships", "Add the berth pool"


async def commit(code, subject):
    return next(one for one in await code.history(repo="harbor") if one.subject == subject)


async def test_a_definitions_history_has_its_part_of_each_diff(code):
    [change] = await code.symbol_history("Pool.release")
    [file] = change.diff.files
    assert (change.commit.subject, file.path, file.hunks[0].new_start) == (RELEASE, "harbor/pool.py", 18)
    assert file.hunks[0].lines == ("+    def release(self):", "+        self.taken.pop()")


async def test_a_definitions_history_goes_through_a_rename_or_has_a_gap(code):
    found = await code.symbol_history("Pool")
    subjects = [change.commit.subject for change in found]
    assert subjects[:2] == [RELEASE, "Rename berths to pool"]
    assert subjects[2:] == ([ADD] if found.complete else [])


async def test_changes_since_a_commit_come_by_definition(code):
    found = await code.what_changed("harbor/pool.py", base=await commit(code, DOCK))
    [change] = found.symbols
    assert [one.subject for one in found.commits] == [RELEASE]
    assert (change.symbol.qualname, change.status, change.commits) == ("Pool.release", "added", (found.commits[0].id,))


async def test_changes_since_a_date(code):
    found = await code.what_changed(since="2024-03-01T00:00Z", repo="beacon")
    assert [one.subject for one in found.commits] == ["Add the panel"]
    assert {"describe", "Panel"} <= {change.symbol.name for change in found.symbols}
    assert {change.symbol.path.partition("/")[0] for change in found.symbols} == {"web"}


async def test_changes_since_before_the_first_commit(code):
    found = await code.what_changed("harbor/clock.py", since="2020-01-01", repo="harbor")
    assert ([one.subject for one in found.commits], found.diff.base) == ([ADD], None)
    assert [change.symbol.name for change in found.symbols] == ["clock.py", "now"]


async def test_impact_reaches_callers_and_tests(code):
    found = await code.impact("harbor/dock.py", base=await commit(code, ADD))
    assert {each.symbol.name: each.reason for each in found.callers} == {"arrive": "calls dock, which is new"}


async def test_only_a_checkout_has_uncommitted_changes(code):
    if not code.backend.is_remote:
        assert (await code.what_changed(repo="harbor")).symbols == ()
        return
    with pytest.raises(Unsupported, match="checkout"):
        await code.what_changed(repo="harbor")
