"""Reading what experts type."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.knowledge.number_text import chance_in_words, parse_amount, parse_chance, parse_factor, softened
from acquisition.knowledge.outline_text import Line, parse_outline
from acquisition.knowledge.similar_names import alike, resembling, suggest
from workspace.errors import InputError

CHANCES = {
    0.85: ["0,85", "0.85", ".85", "85%", " 85 % ", "85 per cent", "Probable", "17/20", "about 85%", "0,850"],
    0.05: ["1 in 20", "1 IN 20", "1 out of 20", "one in twenty", "1 in every 20", "5%"],
    0.001: ["1 in 1,000", "1 in 1.000", "1 in 1 000", "one in a thousand", "0,1%", "1e-3"],
    0.4: ["1 in 2,5"],
}


@pytest.mark.parametrize("chance", CHANCES)
def test_a_chance_is_read_however_it_is_said(chance):
    assert [parse_chance(text) for text in CHANCES[chance]] == pytest.approx([chance] * len(CHANCES[chance]))


@pytest.mark.parametrize("text", ["", "20", "1", "120%", "3 in 2", "1 in 0", "-5%", "nan", "inf", "often", "1:20"])
def test_what_is_no_chance_or_could_be_two_is_refused(text):
    with pytest.raises(InputError):
        parse_chance(text)


@given(st.floats(1e-7, 0.99))
def test_a_chance_as_shown_reads_back_closely(chance):
    assert parse_chance(chance_in_words(chance)) == pytest.approx(chance, rel=0.055)


@given(st.text("0123456789 ,./%ein-x", max_size=12))
def test_any_text_gives_a_number_or_a_message(text):
    for parse in (parse_chance, parse_amount, parse_factor):
        try:
            assert 0 <= parse(text) < float("inf")
        except InputError as error:
            assert error.cause


def test_amounts_and_factors():
    assert [parse_amount(text) for text in ("15", "2,5", "1 500", "1,500,000", "0.125")] == [
        15,
        2.5,
        1500,
        1.5e6,
        0.125,
    ]
    with pytest.raises(InputError, match=r"1500 or 1\.5\?"):
        parse_amount("1,500")
    factors = ("twice as often", "3x", "half", "1/10", "the same", "six times", "six")
    assert [parse_factor(text) for text in factors] == [2, 3, 0.5, 0.1, 1, 6, 6]


def test_the_ends_of_the_scale_rule_nothing_out():
    assert softened([1], rare=False, exclusive=True) == [0.99]
    assert softened([0], rare=False, exclusive=True) == [0.01]
    assert 0 < softened([0], rare=True, exclusive=True)[0] < 1e-5
    for chances in ([0, 1, 0], [0.5, 0.5]):
        soft = softened(chances, rare=False, exclusive=True)
        assert min(soft) > 0 and sum(soft) == pytest.approx(0.99)


@pytest.mark.parametrize(
    "text",
    [
        "A\n\tB\n\t\tC\nD",
        "  A\r\n\r\n    B\r\n         C\r\n D\r\n",
        "- A\n  - B\n    - C\n- D",
        "• A\n\xa0\xa0◦ B\n\xa0\xa0\xa0\xa0▪ C\n• D",
        "1. A\n1.1 B\n1.1.1 C\n2. D",
        "1 A\n1.1 B\n1.1.1 C\n2 D",
        "A\t\t\n\tB\t\n\t\tC\nD\t\t",
        "A\tB\tC\nD\t\t",
        "A\t\t\nA\tB\t\nA\tB\tC\nD\t\t",
        "1.\tA\n1.1\tB\n1.1.1\tC\n2.\tD",
        "•\tA\no\tB\n\uf0a7\tC\n•\tD",
        "\uf0b7 A\n   o B\n      § C\n\uf0b7 D",
        "1.\tA\na.\tB\ni.\tC\n2.\tD",
        "I. A\n  a) B\n    (1) C\nII. D",
        "2 A\n2.1 B\n2.1.1 C\n3 D",
        "A\n2.1 B\n2.1.1 C\nD",
        "- A\n  + B\n    - C\n+ D",
        "+ A\n  + B\n    + C\n+ D",
    ],
)
def test_a_pasted_list_gives_the_same_outline_in_any_style(text):
    assert parse_outline(text) == [Line(0, "A"), Line(1, "B"), Line(2, "C"), Line(0, "D")]


def test_pasted_marks_are_kept_and_so_are_numbers_that_belong_to_a_name():
    assert parse_outline("+ A\n− B\nC") == [Line(0, "A", "+"), Line(0, "B", "-"), Line(0, "C")]
    names = ["3.3 V rail low", "12 V rail low", "-5 V rail low", "o ring worn", "E. coli", '"Eco" mode on']
    assert parse_outline("\n".join(names)) == [Line(0, name) for name in names]


@pytest.mark.parametrize("name", ["24 V supply lost", "2 phases lost", "3.3 V rail low"])
@pytest.mark.parametrize("indent", ["", "  "])
def test_a_number_in_a_name_stays_under_a_numbered_heading(name, indent):
    assert parse_outline(f"1. Power\n{indent}{name}\n2. Fuel") == [Line(0, "Power"), Line(1, name), Line(0, "Fuel")]


def test_the_ninth_letter_of_a_list_is_no_roman_one():
    assert parse_outline("".join(f"{letter}. X\n" for letter in "abcdefghij")) == [Line(0, "X")] * 10


def test_a_quoted_cell_with_a_line_break_is_one_cause():
    pasted = 'Pipes\t"Leak at the\r\n2"" joint"\r\n"Worn\npump"\t\r\n'
    assert parse_outline(pasted) == [Line(0, "Pipes"), Line(1, 'Leak at the 2" joint'), Line(0, "Worn pump")]


@pytest.mark.parametrize(
    ("known", "close", "different"),
    [
        ("High RPM", ["high rpm ", "RPM high", "High-RPM", "Hihg RPM", "RPM is too high"], ["Low RPM", "High load"]),
        ("Pump 1 overheats", ["Pump 1 overheat"], ["Pump 2 overheats", "Pump overheats"]),
        ("Inlet pressure low", ["inlet presure low"], ["Outlet pressure low"]),
        ("T > 50", ["t>50"], ["T < 50"]),
    ],
)
def test_near_duplicates_are_told_from_other_things(known, close, different):
    assert [name for name in close + different if alike(name, {"id": known})] == close


def test_a_name_with_one_word_more_or_less_is_flagged():
    close = ["Strainer blocked", "Strainer blockage", "Water strainer is blocked", "Blocked chilled water strainer"]
    different = ["Strainer", "Water strainer not blocked", "Blocked water strainer 2", "Blocked water valve"]
    assert [name for name in close + different if resembling(name, {"id": "Blocked water strainer"})] == close


def test_suggestions_start_with_the_best():
    names = {"a": "Dim lights", "b": "Lights off", "c": "Vibration", "d": "Smoke"}
    assert suggest("LIGHT", names, 5) == ["b", "a"]
    assert suggest("vibartion", names, 5) == ["c"]
