"""Properties of the queries that we build. The `regex` package stands in for Go's engine."""

import random
import re

import pytest
import regex

from codeintel import File, QueryError
from codeintel.backends.zoekt import clauses, patterns
from codeintel.model.text import decode
from codeintel.query.matcher import Matcher
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope

FILE = File("zoekt", "p", None, "a.txt", None)
ATOM = re.compile(r'(?:case:(yes|no) )?(\w+):"((?:[^"\\]|\\.)*)"', re.DOTALL)
CHARACTERS = [*'abkAB1_ (\\"-.\téÉςσ', "\u212a", "\n", "\r\n"]
PIECES = [
    *[*"abkAB1 éσ.^$|", "ab", r"\(", r"\w", r"\W", r"\s", r"\d", r"\b", r"\B", r"\n", r"\p{Lu}", r"\A", r"\z"],
    *["[^a]", "[a-k]", "[Aa]", r"[\w--a]", "(?i)", "(?-i)", "(a|B)", "(?-i:[^b])", "*", "+", "?", "{2}", "{0,2}"],
]


def atoms(clause):
    return [(case, field, re.sub(r"\\(.)", r"\1", value)) for case, field, value in ATOM.findall(clause)]


def finds(case, source, text):
    source = re.sub(r"\\x\{(\w+)\}|\\.", lambda c: f"\\U{c[1]:0>8}" if c[1] else c[0], source)
    source = re.sub(r"\\.", lambda c: {r"\b": r"(?a:\b)", r"\z": r"\Z"}.get(c[0], c[0]), source)
    return regex.search(source, text, regex.MULTILINE | regex.IGNORECASE * (case == "no")) is not None


def some_text(chance, most):
    return "".join(chance.choices(CHARACTERS, k=chance.randint(1, most)))


def some_pattern(chance):
    options = {"case_sensitive": chance.random() < 0.5, "word": chance.random() < 0.2}
    if chance.random() < 0.25:
        return Pattern.of(some_text(chance, 2), regex=False, **options)
    source = "(?s)" * (chance.random() < 0.3) + "".join(chance.choices(PIECES, k=chance.randint(1, 4)))
    try:
        return Pattern.of(source, regex=True, **options)
    except QueryError:
        return some_pattern(chance)


@pytest.mark.parametrize("seed", range(3))
def test_a_file_with_a_hit_is_always_nominated(seed):
    chance, matched, ruled_out = random.Random(seed), 0, 0
    for _ in range(200):
        pattern = some_pattern(chance)
        matcher, clause = Matcher(pattern), patterns.candidates(pattern)
        for _ in range(20 if clause else 0):
            raw = "\ufeff" * (chance.random() < 0.2) + some_text(chance, 8)
            nominated = any(finds(case, source, raw) for case, _, source in atoms(clause))
            has_hit = bool(matcher.hits(FILE, decode(raw.encode())))
            assert nominated or not has_hit, (pattern, clause, raw)
            matched, ruled_out = matched + has_hit, ruled_out + (not nominated)
    assert min(matched, ruled_out) > 200


def test_a_users_text_stays_inside_its_quotes():
    chance = random.Random(0)
    for _ in range(300):
        text = "".join(chance.choices([*'"\\() \t*[x', " or ", "repo:", "-"], k=chance.randint(1, 6)))
        pattern = Pattern.of(text, regex=False, case_sensitive=True)
        parts = clauses.on_branch(text), clauses.in_path(Scope(text, path=text + "x")), patterns.candidates(pattern)
        query = clauses.query(text, clauses.all_of(*parts))
        assert ATOM.sub("_", query) == "_ ( type:filename ( _ ( _ ) ( _ ) ) )"
        repo, branch, path, content = atoms(query)
        assert branch[2] == text
        assert finds(repo[0], repo[2], text)
        assert not finds(repo[0], repo[2], text + "2")
        assert finds(path[0], path[2], text + "x/a.py")
        assert finds(content[0], content[2], text)
