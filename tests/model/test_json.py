import pickle

import pytest

from codeintel import Ambiguous, Hit, QueryError, Results, Span, from_json


@pytest.mark.parametrize("kind", [Span, Results[Hit]])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "{",
        b"\xff",
        "null",
        "7",
        "[]",
        pytest.param("[" * 10**6, id="deep"),
        '{"items": [{}]}',
        '{"start": 2, "items": 1}',
    ],
)
def test_what_is_not_a_value_is_refused(text, kind):
    with pytest.raises(QueryError, match="JSON"):
        from_json(text, kind)


def test_a_values_invariant_is_checked():
    with pytest.raises(QueryError, match="Span"):
        from_json('{"start": 2, "end": 1}', Span)


def test_an_error_keeps_its_candidates_between_processes():
    assert pickle.loads(pickle.dumps(Ambiguous("Which?", ["a", "b"]))).candidates == ("a", "b")
