"""Conventions are recovered from performances."""

import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from places import ROOT

import synth
from synth import Conventions
from synth.files.notation import Notation
from synth.strategies.cards import RANKS

PLAYED = (ROOT / "experiments" / "performances.txt").read_text()


def performances(name, conventions, named=True, count=20, **trick):
    strategy, lines = synth.load(name, trick, conventions=conventions), []
    notation, generator = Notation(strategy.trick.deck, conventions, named), random.Random(0)
    for _ in range(count):
        display = synth.encode(
            strategy, generator.sample(range(strategy.trick.deck), strategy.trick.hand)
        )
        lines.append(
            f"{notation.cards(*display)}: {notation.cards(synth.decode(strategy, display).hide)}"
        )
    return lines


def misread(cli, match, lines):
    shows, hidden = zip(*(line.split(": ") for line in lines), strict=True)
    named = cli(f"decode {match['strategy']}", *match["options"], stdin="\n".join(shows).encode())
    return named.out.split() != list(hidden)


@settings(max_examples=5)
@given(
    name=st.sampled_from(["pigeonhole", "pigeonhole", "berlekamp", "gap"]),
    conventions=st.builds(
        Conventions,
        suit_order=st.permutations("CDHS").map("".join),
        major=st.sampled_from(["rank", "suit"]),
        lowest_rank=st.sampled_from(RANKS),
        key_position=st.integers(1, 4),
        offsets=st.permutations(["LMH", "LHM", "MLH", "MHL", "HLM", "HML"]).map(",".join),
        subtract=st.booleans(),
    ),
)
def test_every_match_fits_and_one_is_the_convention(name, conventions, cli):
    lines = performances(name, conventions, count=80)
    matches = synth.identify(lines[:20]).matches
    assert not any(misread(cli, match, lines[:20]) for match in matches)
    assert not all(misread(cli, match, lines) for match in matches)


@pytest.mark.parametrize(
    ("name", "conventions", "named", "trick", "given"),
    [
        ("berlekamp", Conventions(first_card=1), False, {"deck": 124}, {}),
        ("median", Conventions(), False, {"deck": 9, "hand": 4}, {}),
        ("mulcahy", Conventions(major="suit"), True, {"hand": 4}, {}),
        ("mulcahy", Conventions(), False, {"deck": 54, "hand": 3, "rotations": 2}, {}),
        ("berlekamp", Conventions(lowest_rank="2"), True, {"deck": 54}, {}),
        (
            "pigeonhole",
            Conventions(ranks="7..A", subtract=True),
            True,
            {"deck": 32},
            {"ranks": "7..A"},
        ),
    ],
)
def test_other_decks_and_notations(name, conventions, named, trick, given, cli):
    lines = performances(name, conventions, named, 40, **trick)
    matches = synth.identify(lines, **given).matches
    assert name in {match["strategy"] for match in matches}
    assert not any(misread(cli, match, lines) for match in matches)


def test_what_is_open_and_the_hand_that_settles_it(cli):
    result = synth.identify(PLAYED.splitlines())
    assert result.open == {"lowest_rank": ["A", "2"]}
    line = cli(
        f"encode pigeonhole {result.telling_hand}", *result.matches[0]["options"]
    ).out.strip()
    (hidden,) = set(result.telling_hand.split()) - set(line.split())
    assert len(synth.identify([*PLAYED.splitlines(), f"{line}: {hidden}"]).matches) == 1


def test_a_slip_shows_up_in_a_csv(cli):
    rows = [line.split(": ") for line in PLAYED.splitlines()[1:]]
    right, rows[4][1] = rows[4][1], "2C"
    Path("p.csv").write_text(
        "Hidden;Shown\r\n" + "".join(f"{b};{a}\r\n" for a, b in rows), "utf-16"
    )
    outcome = cli("identify p.csv --json")
    assert outcome.status == 1 and not outcome.json["matches"]
    assert [(d["line"], d["names"]) for d in outcome.json["nearest"][0]["disagree"]] == [(6, right)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "1 to"),
        ("7S QH 8C 3D: 7S", "repeated"),
        ("7S QH: KS\n7S QH 2C: KS", "line 2"),
        ("7S QX: KS", "unknown card"),
        ("7S QH 8C 3D:", "no hidden"),
    ],
)
def test_bad_files(text, cause, cli):
    Path("p.txt").write_text(text)
    outcome = cli("identify p.txt")
    assert outcome.status == 2 and cause in outcome.err
