import pytest

from commune.core.inputs.errors import InputError
from commune.core.inputs.spans import read_counts, read_span, read_values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("2..4", [2, 3, 4]),
        ("-1 .. 1, 7", [-1, 0, 1, 7]),
        ("3..3", [3]),
        ("0.1,0.25,", [0.1, 0.25]),
        ("cards-speak, 5/10, 2-4", ["cards-speak", "5/10", "2-4"]),
    ],
)
def test_a_list_holds_numbers_spans_and_words(text, values):
    assert read_values(text) == values


@pytest.mark.parametrize("text", ["2..4", "2-4", "2 \u2013 4", "2, 3,4", "2,3-4"])
def test_counts_may_be_joined_by_a_dash(text):
    assert read_counts(text) == [2, 3, 4]


def test_a_span_has_the_kind_of_number_asked_for():
    assert repr(read_span("-1e-3 .. 2", float)) == "(-0.001, 2.0)"
    assert repr(read_span("1.0..5", int)) == "(1, 5)"


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_values, " , ", "no values"),
        (read_values, "9..2", "must rise"),
        (read_values, "0..500", "by less than 500"),
        (read_values, "0.1..0.3", "not a span of whole numbers"),
        (read_counts, "two", "cannot read"),
        (read_counts, "2.5", "cannot read"),
        (read_counts, "-2", "cannot read"),
        (lambda text: read_span(text, float), "1", "expected LOW..HIGH"),
        (lambda text: read_span(text, float), "1..1", "must be below"),
        (lambda text: read_span(text, float), "0..inf", "finite"),
        (lambda text: read_span(text, int), "0..0.5", "whole number"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_reason(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
