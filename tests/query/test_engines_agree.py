"""ripgrep, git grep with the shared matcher, and a search at a revision all give the same hits."""

import random
import subprocess

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from codeintel import Local, QueryError, sync
from tests.fixture.answers import spans
from tests.fixture.checkout import checkout
from tests.fixture.engines import RIPGREPS
from tests.fixture.generated import examples

pytestmark = pytest.mark.skipif(not RIPGREPS, reason="needs ripgrep")

LETTERS = "aaabbABksK  __11-.$(éÉßſ\N{KELVIN SIGN}iI٣€\t😀"
CLASSES = r". \w \W \d \D \s \S [ab] [^a] [a-k] [^\w\s] [[:alpha:]] [[:^lower:]] \p{Lu} \PL [\w--a] [\w&&[^b]] [à-é]"

literals = st.text(LETTERS, min_size=1, max_size=3)
letters = st.sampled_from(LETTERS).map(lambda letter: "\\" + letter if letter in ".$(" else letter)
atoms = letters | st.sampled_from(CLASSES.split())
some = st.sampled_from(["", "", "", "+", "{2}", "{1,2}", "{2,}", "+?"])
any_number = some | st.sampled_from(["", "*", "?", "*?", "??"])
starts, ends = (st.sampled_from(["", "", "", edge, r"\b", r"\B"]) for edge in "^$")


def joined(*parts):
    return st.tuples(*parts).map("".join)


def run_of(piece):
    return st.lists(piece, min_size=1, max_size=3).map("".join)


def choice_of(branch):
    return st.lists(branch, min_size=1, max_size=2).map("|".join)


# A group is never empty: engines that backtrack leave a loop over an empty match at another point.
groups = joined(st.sampled_from(["(", "(?i:", "(?-i:"]), choice_of(run_of(joined(atoms, some))), st.just(")"))
regexes = choice_of(joined(starts, run_of(joined(st.one_of(atoms, atoms, groups), any_number)), ends))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    chance = random.Random(0)
    files = {}
    # Many small files, so that one which git grep fails to nominate is missed.
    for number in range(60):
        ending, encoding = chance.choice([("\n", "utf-8")] * 4 + [("\r\n", "utf-8"), ("\n", "utf-16")])
        lines = ["".join(chance.choices(LETTERS, k=chance.randrange(9))) for _ in range(3)]
        files[f"{number}.txt"] = (ending.join(lines) + ending * (number % 2)).encode(encoding)
    return checkout(tmp_path_factory.mktemp("generated"), files)


def answer(folder, ripgrep, text, **options):
    hits = sync.connect(Local(folder, ripgrep=ripgrep)).search(text, limit=None, **options)
    assert hits.complete
    return [(hit.path, hit.line, hit.text, spans(hit), hit.before, hit.after) for hit in hits]


def check_agreement(folder, text, **options):
    expected = answer(folder, False, text, **options)
    assert answer(folder, False, text, rev="HEAD", **options) == expected
    for name, program in RIPGREPS.items():
        found = answer(folder, program, text, **options)
        # ripgrep 13 finds the same lines, but can misplace a later match that starts or ends at an edge.
        if name.startswith("rg13") and (options.get("word") or any(edge in text for edge in ("^", r"\b", r"\B"))):
            assert [hit[:3] for hit in found] == [hit[:3] for hit in expected], name
        else:
            assert found == expected, name


@examples(60)
@given(literals, st.booleans(), st.booleans(), st.integers(0, 2))
def test_literals(folder, text, case_sensitive, word, context):
    check_agreement(folder, text, case_sensitive=case_sensitive, word=word, context=context)


@examples(120)
@given(regexes, st.booleans(), st.booleans())
def test_regexes(folder, regex, case_sensitive, word):
    check_agreement(folder, regex, regex=True, case_sensitive=case_sensitive, word=word)


@examples(60)
@given(regexes.filter(lambda regex: r"\B" not in regex))
def test_a_regex_means_what_it_means_to_a_bare_ripgrep(folder, regex):
    newest = RIPGREPS[max(RIPGREPS)]
    command = [newest, "--no-config", "--crlf", "--line-number", "--regexp", regex, "--glob=*.txt", "."]
    lines = subprocess.run(command, cwd=folder, capture_output=True).stdout.split(b"\n")[:-1]
    expected = {(path[2:].decode(), int(line)) for path, line, _ in (line.split(b":", 2) for line in lines)}
    assert {hit[:2] for hit in answer(folder, False, regex, regex=True, case_sensitive=True)} == expected


@examples(120)
@given(st.lists(st.sampled_from([*r"ab1\\[]^-&~(){},|*+?.$ :#", "(?x)", "(?s)", "(?-u)", r"\p", r"\b"]), min_size=1))
@example(["[a&&b]"])
@example(["[a--]"])
@example(["a{1,}{2}"])
def test_any_text_is_a_regex_everywhere_or_nowhere(folder, pieces):
    def outcome(ripgrep):
        try:
            return answer(folder, ripgrep, "".join(pieces), regex=True)
        except QueryError:
            return "refused"

    assert outcome(RIPGREPS[max(RIPGREPS)]) == outcome(False)
