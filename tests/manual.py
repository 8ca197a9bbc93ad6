"""The parts of the manual that follow from the code. `python -m tests.manual` writes them again."""

import inspect
import re
from collections import Counter
from pathlib import Path

import codeintel
from tests.fixture import opengrok, sourcegraph, zoekt

ROOT = Path(__file__).parent.parent

ABILITIES = {
    "Search, literal or by regex": "a_regex_has_ripgreps_syntax_and_keeps_to_a_line_unless_told",
    "Search files in UTF-16": "every_encoding_and_path_is_searched_but_no_binary_file",
    "Search another branch or a tag": "rev_is_a_tag_a_branch_or_a_commit",
    "List and read files": "read_gives_a_whole_file",
    "Read at any commit": "a_file_is_read_and_outlined_at_a_revision[5d6e6781",
    "Definitions and references": "definitions_are_found_in_every_language",
    "Call graphs": "a_call_graph_goes_either_way_to_a_depth",
    "Dependency maps": "imports_lead_to_files",
    "Branches and tags": "refs_lead_to_commits_even_through_an_annotated_tag",
    "History": "a_commit_says_who_when_why_and_what",
    "History through renames": "the_history_of_a_path_follows_renames_and_outlives_the_file[renamed",
    "History of another branch": "the_history_of_a_path_follows_renames_and_outlives_the_file[on-a-branch",
    "Search in diffs": "history_filters[changed",
    "A commit's parents, deletions and time zone, all three": "a_commit_has_its_zone_its_parents_and_its_deletions",
    "Blame": "blame_gives_the_commit_of_some_lines",
    "Blame through renames": "blame_gives_runs_of_lines_through_a_rename",
    "Diffs between commits": "a_diff_of_a_file_is_gits",
    "Diffs with deletions and renames": "a_diff_of_a_folder_has_additions_deletions_and_renames",
    "`what_changed`": "changes_since_a_commit_come_by_definition",
    "`symbol_history`": "a_definitions_history_has_its_part_of_each_diff",
    "`impact`": "impact_reaches_callers_and_tests",
}
"""Each with the contract test that stands for it."""


def abilities():
    """A shortfall is a strict expected failure, so both a yes and a no here are checked on recorded replies."""
    contract = "".join(file.read_text("utf-8") for file in ROOT.glob("tests/contract/test_*.py"))
    yield "| | Checkout | [OpenGrok](opengrok.md) | [Sourcegraph](sourcegraph.md) | [Zoekt](zoekt.md) |"
    yield "|---|---|---|---|---|"
    for ability, test in ABILITIES.items():
        assert f"def test_{test.partition('[')[0]}(" in contract, test
        cells = []
        for server in (opengrok, sourcegraph, zoekt):
            fails = {bool(setup.shortfall(f"test_{test}")) for setup in server.SETUPS}
            cells.append("By version" if len(fails) > 1 else "No" if True in fails else "Yes")
        yield f"| {' | '.join([ability, 'Yes', *cells])} |"


def methods():
    operations = codeintel.operations()
    uses = Counter((p.name, p.help) for operation in operations for p in operation.parameters)
    shared = {}
    for (name, text), count in uses.most_common():
        if count > 2 and name not in ("path", "name"):
            shared.setdefault(name, text)
    yield from ["## Shared parameters", "", "| Parameter | Meaning |", "|---|---|"]
    yield from (f"| `{name}` | {text} |" for name, text in sorted(shared.items()))
    for operation in operations:
        yield from ["", f"## {operation.name}", "", f"`{_signature(operation)}`", "", operation.description]
        if own := [p for p in operation.parameters if shared.get(p.name) != p.help]:
            yield ""
            yield from (f"- `{p.name}`: {p.help}{f' One of {", ".join(p.choices)}.' * bool(p.choices)}" for p in own)


def _signature(operation):
    words = [p.name if p.required else f"{p.name}={p.default!r}" for p in operation.parameters]
    first = sum(p.positional for p in operation.parameters)
    words[first:first] = ["*"] * (first < len(words))
    result = inspect.signature(operation.method).return_annotation
    result = result.__origin__ if hasattr(result, "__metadata__") else result
    return f"{operation.name}({', '.join(words)}) -> {re.sub(r'(\w+\.)+', '', inspect.formatannotation(result))}"


def pages():
    """Each page as it should be: what it says above its mark, and then what is written here."""
    mark = "<!-- `python -m tests.manual` writes the rest of this page. -->\n"
    for name, lines in (("backends.md", abilities), ("reference.md", methods)):
        page = ROOT / "docs" / name
        yield page, page.read_text("utf-8").partition(mark)[0] + mark + "".join(f"\n{line}" for line in lines()) + "\n"


if __name__ == "__main__":
    for page, text in pages():
        page.write_text(text, "utf-8", newline="\n")
