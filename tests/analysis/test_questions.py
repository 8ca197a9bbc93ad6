"""Taking a question apart."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codeintel import QueryError
from codeintel.analysis.explore.inquiry import sought
from codeintel.analysis.explore.question import LONGEST, MOST_NAMES, MOST_QUOTES, MOST_WORDS, Question
from codeintel.analysis.explore.words import FILLERS, spellings, split, stem
from tests.fixture.generated import examples

plain = st.text("abcdefghijklmnopqrstuvwxyz", min_size=3, max_size=8).filter(lambda word: word not in FILLERS)
marks = st.sampled_from([*"\"'`.:/\\()\n\t #_", "at ", 'File "', ".py", ":12", "Error: ", "İ", "连", "\r\n"])
anything = st.text() | st.lists(marks | plain | st.text(max_size=2)).map("".join)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Where do we retry failed uploads?", "retry failed uploads"),
        ("what's the user\u2019s id", "user id"),
        ("parseHTTPHeader and MAX_RETRIES", "parse http header max retries"),
        ("uploading an upload", "uploading"),
        ("IPv6, mp3 and URLs", "ipv6 mp3 urls"),
        ("useEffect", "use effect"),
        ("until", "until"),
        ("\ufeffgröße der Datei\r\n", "größe der datei"),
    ],
)
def test_words(text, words):
    assert Question.of(text).words == tuple(words.split())


def test_names_and_quotes():
    question = Question.of("""why doesn't `push` in Pool::acquire() say "no free berth" to the Dock's owner?""")
    assert [(name.owner, name.text, name.is_sure) for name in question.names] == [
        ("", "push", True),
        ("Pool", "acquire", True),
        ("", "Dock", False),
    ]
    assert question.quotes == ("no free berth",)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("fatal: refusing to sail", "refusing to sail"),
        ("error: ship 'Aurora' has no berth here", "has no berth here"),
        ("ValueError: hull b'abc' does not match", "does not match"),
        ("Caused by: java.io.IOException: tide turned after 300ms", "tide turned after"),
        ("harbor.errors.Full: cannot open the log /var/log/a: denied", "cannot open the log"),
        ("OSError: can't moor, won't sail", "can't moor, won't sail"),
        ("KeyError: 404", "404"),
        ("where is --dry-run handled", "dry-run"),
    ],
)
def test_what_may_be_in_the_source_as_it_is(text, quote):
    assert Question.of(text).quotes == (quote,)


@pytest.mark.parametrize(
    ("trace", "expected"),
    [
        (
            'Traceback (most recent call last):\n  File "/srv/a.py", line 7, in f\n    g()\n  File "C:\\x\\b.py", line 14, in g\nKeyError: 1',
            "/x/b.py:14 /srv/a.py:7",
        ),
        (
            "java.lang.Error: out\n\tat com.acme.Lamp$Inner.<init>(Lamp.java:12)\n\tat java.base/java.util.List.of(List.java:5)",
            "com/acme/Lamp.java:12 java/util/List.java:5",
        ),
        (
            "TypeError: x\n    at format (/app/format.js:3:9)\n    at async /app/b.ts:10:2",
            "/app/format.js:3 /app/b.ts:10",
        ),
        ("goroutine 1 [running]:\nmain.(*Horn).Sound(0xc000012345)\n\t/go/horn.go:12 +0x1d", "/go/horn.go:12"),
        ("thread 'main' panicked at src/lens.rs:4:5:", "src/lens.rs:4"),
        ("app/user.rb:12:in 'User#save'\n\tfrom lib/x.rb:3:in `go'", "app/user.rb:12 lib/x.rb:3"),
        ("   at Acme.Pool.Take() in C:\\src\\Pool.cs:line 42", "/src/Pool.cs:42"),
        ("#0 /www/Pool.php(17): Pool->take()\nWarning: x in /www/a.php on line 3", "/www/Pool.php:17 /www/a.php:3"),
        ("#1  0x00005555 in ring_push (r=0x0) at native/ring.c:9", "native/ring.c:9"),
        ("see src/a.py#L5, and/or the Makefile.", "src/a.py:5 Makefile:None"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_trace_gives_its_innermost_frame_first(trace, expected, newline):
    pointers = Question.of(trace.replace("\n", newline)).pointers
    assert [f"{pointer.path}:{pointer.line}" for pointer in pointers] == expected.split()


@pytest.mark.parametrize(
    ("text", "problem"),
    [(" \n", "is empty"), ("?!", "no word"), ("a\0b", "NUL"), ("a\udc80", "UTF-8"), ("x" * (LONGEST + 1), "100,000")],
    ids=range(5),
)
def test_what_cannot_be_asked_is_refused(text, problem):
    with pytest.raises(QueryError, match=problem):
        Question.of(text)


@examples(400)
@given(anything)
def test_any_text_is_refused_or_gives_a_bounded_survey(text):
    try:
        question = Question.of(text)
    except QueryError:
        return
    wanted = sought(question)
    assert len({*wanted}) == len(wanted) <= MOST_WORDS + MOST_NAMES + MOST_QUOTES
    assert all(piece and "\n" not in piece and piece == piece.lower() for word in wanted for piece in word)
    assert all(wanted)
    assert question.words or question.quotes or question.pointers


@examples(100)
@given(st.lists(plain, min_size=2, max_size=5))
def test_a_name_has_the_same_words_in_any_style(words):
    styles = ["_".join(words), "_".join(words).upper(), "-".join(words), "".join(map(str.title, words))]
    assert [split(style) for style in styles] == [words] * 4
    assert len({Question.of(style).words for style in styles}) == 1


@pytest.mark.parametrize(
    "forms",
    [
        "retry retries retried retrying",
        "parse parser parsing parsed",
        "cache caching caches",
        "log logs logging logger",
    ],
)
def test_each_form_of_a_word_finds_the_others(forms):
    assert len(set(map(stem, forms.split()))) == 1
    for asked in forms.split():
        assert all(any(piece in written for piece in spellings(asked)) for written in forms.split())
