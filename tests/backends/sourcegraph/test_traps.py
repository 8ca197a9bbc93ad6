"""What a real server gets wrong or cuts short, recorded from one that serves `tests/fixture/sourcegraph_traps.py`."""

import attrs
import pytest

import codeintel
from codeintel import Ambiguous, GapKind, NotFound, QueryError, Status, Unsupported
from tests.fixture.answers import gap_kinds, pages, paths, places, spans, subjects
from tests.fixture.sourcegraph_traps import CROWD, SIBLING, UI, build

PACKAGE = "codeintel.backends.sourcegraph"


@pytest.fixture(scope="module")
def disk(tmp_path_factory):
    return codeintel.connect(codeintel.Local(build(tmp_path_factory.mktemp("traps")) / UI, name="graph"))


def lines(hits):
    return [(hit.path, hit.line, hit.text, hit.spans) for hit in hits]


@pytest.mark.parametrize("rev", [None, "side"], ids=["indexed", "not-indexed"])
@pytest.mark.parametrize(
    ("text", "options"),
    [
        *((text, {}) for text in ("go(", "a or b", "file:x", "/v1", " patterntype:literal ", '"on" \\', "repo:x@y")),
        ("a\nb", {}),
        ("[^ ]+ = 1", {"regex": True}),
        ("[Ff]oo", {"regex": True, "case_sensitive": True}),
        ("(F|f)oo", {"regex": True, "case_sensitive": True}),
        ("(?i:f)OO", {"regex": True, "case_sensitive": True}),
        ("[a-z](t|T)[sz]", {"regex": True}),
        ("οδοσ", {}),
        ("éclair", {}),
        (r"na\wve", {"regex": True}),
        ("word", {"word": True}),
        ("^start", {"regex": True}),
        ("end$", {"regex": True}),
        ("here\nthe", {}),
        ("^$", {"regex": True}),
        ("sign", {}),
        ("qz", {}),
    ],
)
async def test_n11_a_search_gives_the_hits_of_a_checkout(traps, disk, text, options, rev):
    ours, theirs = await traps.search(text, repo=UI, rev=rev, **options), await disk.search(text, rev=rev, **options)
    assert theirs
    assert (lines(ours), ours.gaps) == (lines(theirs), ())


async def test_n12_a_repository_is_not_a_prefix_or_a_pattern(traps):
    assert [hit.repo for hit in await traps.search("go(")] == [UI, SIBLING]
    assert [hit.repo for hit in await traps.search("go(", repo=UI)] == [UI]
    assert [hit.repo for hit in await traps.search("go(", path=f"{SIBLING}/literals.txt")] == [SIBLING]


async def test_n14_a_file_that_the_index_skipped_is_searched_and_read_and_its_placeholder_is_not(traps):
    assert places(await traps.search("NOT-INDEXED")) == ["honest.txt:1"]
    assert places(await traps.search("maximum size")) == []
    assert paths(await traps.backend.query("type:file NOT-INDEXED")) == ["honest.txt"]
    [hit] = await traps.search("stowaway")
    assert (hit.path, hit.line, (await traps.read(hit)).text) == ("large.txt", 3001, "a stowaway")


@pytest.mark.parametrize("bound", ["MOST_UNINDEXED", "LARGEST_UNINDEXED"])
async def test_a_skipped_file_that_is_not_read_is_a_gap(traps, monkeypatch, bound):
    monkeypatch.setattr(f"{PACKAGE}.nominating.{bound}", 1 if bound == "MOST_UNINDEXED" else 1000)
    hits = await traps.search("stowaway")
    assert (list(hits), gap_kinds(hits)) == ([], [GapKind.SKIPPED])


@pytest.mark.parametrize(
    ("options", "error", "advice"),
    [
        ({"repo": "web-ui"}, NotFound, f"Did you mean {UI}"),
        ({"repo": UI.upper()}, NotFound, f"Did you mean {UI}"),
        ({"repo": UI, "rev": "sied"}, NotFound, "Did you mean side"),
        ({"repo": UI, "rev": "main:side"}, NotFound, "main:side"),
        ({"language": "pyhton"}, QueryError, "Did you mean python"),
    ],
    ids=["short", "case", "branch", "list", "language"],
)
async def test_n15_an_unknown_name_is_an_error_with_near_ones(traps, options, error, advice):
    with pytest.raises(error, match=advice):
        await traps.search("tide", **options)


async def test_a_file_that_looks_like_a_sign_in_page_is_read(traps):
    assert "gangway" in (await traps.read("page.html", repo=UI)).text


async def test_past_the_count_of_matches_pages_still_have_every_hit_once(traps, monkeypatch):
    whole = await traps.search("barnacle", limit=None)
    assert len(whole) == 2 * CROWD
    monkeypatch.setattr(f"{PACKAGE}.nominating.MOST_MATCHES", 3)
    found = await pages(traps.search, "barnacle", limit=5)
    assert [hit for page in found for hit in page] == list(whole)
    assert found[-1].complete


async def test_past_the_count_of_repositories_a_search_has_a_gap(traps, monkeypatch):
    monkeypatch.setattr(f"{PACKAGE}.nominating.MOST_MATCHES", 3)
    monkeypatch.setattr(f"{PACKAGE}.nominating.MOST_MATCHING_REPOS", 0)
    hits = await traps.search("barnacle", limit=None)
    assert (bool(hits), gap_kinds(hits)) == (True, [GapKind.LIMIT])


async def test_a_search_that_reads_many_files_in_vain_ends_with_a_gap(traps, monkeypatch):
    monkeypatch.setattr(f"{PACKAGE}.search.MOST_SCANNED", 2)
    monkeypatch.setattr(f"{PACKAGE}.search._FILES_AT_ONCE", 2)
    assert gap_kinds(await traps.search("^$", regex=True, repo=UI, path="crowd")) == [GapKind.LIMIT]


async def test_where_not_all_repositories_can_be_listed_a_path_is_still_found(traps, monkeypatch):
    monkeypatch.setattr(f"{PACKAGE}.files.MOST_REPOS", 1)
    assert (await traps.read("hull.py")).repo == SIBLING
    assert (await traps.read(f"{SIBLING}/literals.txt")).text == "go("
    for answer in (await traps.ls(), await traps.history(), await traps.refs()):
        assert ({item.repo for item in answer}, gap_kinds(answer)) == ({UI}, [GapKind.LIMIT])


async def test_a_path_in_two_repositories_is_ambiguous(traps):
    with pytest.raises(Ambiguous) as caught:
        await traps.read("literals.txt")
    assert caught.value.candidates == (f"{UI}/literals.txt", f"{SIBLING}/literals.txt")


async def test_repositories_are_listed_page_by_page(traps, monkeypatch):
    monkeypatch.setattr(f"{PACKAGE}.server._REPOS_AT_ONCE", 1)
    assert [repo.name for repo in await traps.repos()] == [UI, SIBLING]
    monkeypatch.setattr(f"{PACKAGE}.backend.MOST_LISTED_REPOS", 1)
    assert "Only the first 1" in (await traps.repos()).gaps[0].message


async def test_one_request_reads_files_folders_and_what_is_missing(traps):
    names = ["tides.py", "crowd", "kraken.py", "crlf.txt", "torn.txt"]
    found = await traps.backend.read([codeintel.File("graph", UI, None, name, None) for name in names])
    assert [getattr(each, "text", type(each)) for each in found] == [
        "def tide():\n    return 2\n",
        QueryError,
        NotFound,
        "start here\nthe end\n\nlast\n",
        "torn \ufffd sign\n",
    ]


async def test_a_path_is_no_pattern_to_git(traps):
    assert subjects(await traps.history("[id].txt", repo=UI)) == ["Lay the traps"]
    with pytest.raises(NotFound):
        await traps.history("crowd/*", repo=UI)


async def test_a_rename_is_no_change_but_is_followed(traps):
    for path in (None, "said é.txt"):
        assert subjects(await traps.history(path, repo=UI, changed="QUOTES")) == ["Lay the traps"]


async def test_a_walk_that_is_cut_has_a_gap(traps, monkeypatch):
    monkeypatch.setattr(f"{PACKAGE}.history.MOST_WALKED", 2)
    people = await traps.contributors(repo=UI)
    assert ([person.commits for person in people], gap_kinds(people)) == ([2], [GapKind.LIMIT])


async def test_blame_has_commits_that_are_older_than_the_log_that_came_with_it(traps, monkeypatch):
    monkeypatch.setattr(f"{PACKAGE}.history._FIRST_WALKED", 1)
    assert subjects(run.commit for run in await traps.blame("tides.py", repo=UI)) == ["Lay the traps", "Turn the tide"]


async def test_a_commit_with_quoted_paths_is_a_checkouts(traps, disk):
    ours, theirs = await traps.show(repo=UI), await disk.show()
    assert (ours.diff.files, attrs.evolve(ours.commit, repo="web-ui")) == (theirs.diff.files, theirs.commit)


@pytest.mark.parametrize("ends", [("side", "main"), ("main~1", "main~2")], ids=["parted", "backwards"])
async def test_a_diff_is_between_its_ends_and_not_from_where_they_parted(traps, disk, ends):
    ours, theirs = await traps.diff(*ends, repo=UI, path="tides.py"), await disk.diff(*ends, path="tides.py")
    assert (ours.unified, ours.base, ours.head, ours.gaps) == (theirs.unified, theirs.base, theirs.head, ())


async def test_a_diff_of_parted_branches_says_that_it_has_no_renames_and_is_bounded(traps, monkeypatch):
    diff = await traps.diff("side", "main", repo=UI)
    assert ("side.txt", Status.DELETED) in [(file.path, file.status) for file in diff.files]
    assert gap_kinds(diff) == [GapKind.UNSUPPORTED]
    monkeypatch.setattr(f"{PACKAGE}.changes.MOST_COMPARED", 2)
    with pytest.raises(Unsupported, match="not an ancestor"):
        await traps.diff("side", "main", repo=UI)


async def test_the_servers_own_syntax_gives_lines_symbols_paths_and_commits(traps):
    ask = traps.backend.query
    [text], [symbol] = await ask("return 3 repo:web-ui$ rev:side"), await ask("type:symbol tide")
    assert (text.rev, places(text.hits), spans(text.hits[0])) == ("side", ["tides.py:2"], [(4, 12)])
    assert (symbol.hits[0].text, spans(symbol.hits[0])) == ("def tide():", [(4, 8)])
    assert paths(await ask("type:path hull")) == ["hull.py"]
    [logged] = await ask("type:diff no brackets")
    assert [line[13:] for line in logged.commits] == ["2024-01-02 Author One: Turn the tide"]


async def test_the_servers_own_syntax_has_pages_cuts_and_errors(traps):
    found = await pages(traps.backend.query, "type:file barnacle", limit=5)
    assert len({(match.repo, match.path) for page in found for match in page}) == CROWD + 1
    assert gap_kinds(await traps.backend.query("type:file barnacle count:2")) == [GapKind.LIMIT]
    with pytest.raises(QueryError, match="refused the query"):
        await traps.backend.query("case:yes case:no tide")


async def test_activity_counts_a_persons_commits_in_each_repository(traps):
    found = await traps.backend.activity("AUTHOR ONE")
    assert [(one.repo, one.commits, one.last.day) for one in found] == [(UI, 3, 3), (SIBLING, 1, 1)]
    assert codeintel.to_text(found).startswith(f"{UI}: 3 commits, last 2024-01-03\n")
    assert [one.commits for one in await traps.backend.activity("one@example", since="2024-01-02T00:00Z")] == [2]
    assert list(await traps.backend.activity("Author.One")) == []


async def test_a_build_with_no_precise_navigation_or_deep_search_says_so(traps):
    with pytest.raises(Unsupported, match="no precise navigation"):
        await traps.backend.precise("tides.py", 1, "tide", repo=UI)
    with pytest.raises(Unsupported, match="no Deep Search"):
        await traps.backend.deep_search("Why?")


async def test_the_count_of_a_raw_query_is_for_both_sides_of_an_or_and_moves_no_filter(traps):
    # With no count, the server would stop at 500 of these.
    found = await traps.backend.query("/./ or absent", limit=None)
    assert "crowd/01.py" in paths(found)
    assert found.complete
    assert {match.repo for match in await traps.backend.query("barnacle or absent repo:web-ui2")} == {UI, SIBLING}


async def test_as_many_symbols_as_a_revision_with_no_index_can_give_is_a_gap(traps, monkeypatch):
    query = "type:symbol repo:web-ui$ rev:side tide"
    assert (await traps.backend.query(query)).complete
    monkeypatch.setattr(f"{PACKAGE}.native.MOST_UNINDEXED_SYMBOLS", 1)
    assert gap_kinds(await traps.backend.query(query)) == [GapKind.LIMIT]


@pytest.mark.parametrize("path", [":tides.py", ":!tides.py", "-tides.py"])
async def test_a_path_that_the_server_would_take_for_gits_syntax_is_refused(traps, path):
    for ask in (traps.ls, traps.read, traps.history):
        with pytest.raises(Unsupported, match="starts with"):
            await ask(path, repo=UI)


async def test_n15_an_unknown_base_is_an_error_with_near_names(traps):
    with pytest.raises(NotFound, match=r"No revision 'sied'.*Did you mean side"):
        await traps.diff("sied", "main", repo=UI)


async def test_a_file_that_was_moved_away_has_the_changes_of_a_checkout(traps, disk):
    ours = await traps.history('say "a b".txt', repo=UI, changed="quotes")
    theirs = await disk.history('say "a b".txt', changed="quotes")
    assert subjects(ours) == subjects(theirs) == ["Move the quotes", "Lay the traps"]
