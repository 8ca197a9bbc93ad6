import pytest
from hypothesis import given
from hypothesis import strategies as st

from codeintel import Local, QueryError, sync
from codeintel.query.matcher import Matcher
from codeintel.query.pattern import Pattern
from tests.fixture.generated import examples

TOKENS = [*"ab1٣é²\\[]^-&~(){},|*+?.$ :#<>\n", "(?", "(?P<", "(?s)", "(?x)", "i", "u", r"\p", r"\x", "[:word:]", "99"]


@examples(1000)
@given(st.lists(st.sampled_from(TOKENS), max_size=12).map("".join) | st.text(), st.booleans())
def test_any_text_compiles_or_is_refused_with_a_reason(text, word):
    try:
        Matcher(Pattern.of(text, regex=True, case_sensitive=False, word=word))
    except QueryError as error:
        assert str(error).startswith(("Bad regex", "The search text"))  # noqa: PT017


@pytest.mark.parametrize(
    ("regex", "line", "matched"),
    [
        (r"(?x) a \  b # comment", "a b ab", ["a b"]),
        (r"(?U)a+", "aa", ["a", "a"]),
        (r"a(?i)b|c", "aB Ab C", ["aB", "C"]),
        (r"(?P<name>a)(?<other>b)", "ab", ["ab"]),
        (r"\x41\x{42}\u0043", "ABC", ["ABC"]),
        (r"[]a-]+", "a]-b", ["a]-"]),
        (r"[\w--\d]+", "a1é", ["a", "é"]),
        (r"[a-c~~b-d]", "abcd", ["a", "d"]),
        (r"[[:upper:][:digit:]]+", "aB1É", ["B1"]),
        (r"\p{Greek}+", "aβγ", ["βγ"]),
        (r"(?-u)\w+", "aéb", ["a", "b"]),
        (r"\b{start}a|a\b{end}", "aaa", ["a", "a"]),
        (r"\Aa|b\z", "abab", ["a", "b"]),
        (r"(?i)straße", "STRASSE STRAßE", ["STRAßE"]),
        (r"(?i)I|İ", "iıIİ", ["i", "I", "İ"]),
        (r"(?i)[^a]|o", "aAb", ["b"]),
        (r"(?i)[[:^lower:]]|o", "aA1", ["1"]),
        (r"(?i)[^\w--a]+|o", "bAa", ["Aa"]),
        (r"a++b", "aab", ["aab"]),
    ],
)
def test_syntax(project, engine, regex, line, matched):
    code = sync.connect(Local(project({"a.txt": f"\n{line}\n\n"}), ripgrep=engine))
    [hit] = code.search(regex, regex=True, case_sensitive=True)
    assert [hit.text[span.start : span.end] for span in hit.spans] == matched
