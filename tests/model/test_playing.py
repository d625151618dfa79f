"""encode, decode and convert, on found tables."""

import json
from pathlib import Path

import brute
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import synth
from synth import Display


@settings(max_examples=60)
@given(trick=brute.small_tricks(), random=st.randoms(use_true_random=False))
def test_the_magician_is_always_right(trick, random):
    strategy = synth.solve(trick).strategy
    assume(strategy is not None)
    for hand, secret, splits in random.choices(list(brute.situations(trick)), k=5):
        pick = splits[0][0] if trick.chooser == "audience" else ()
        display = synth.encode(strategy, random.sample(hand, len(hand)), pick=pick, secret=secret)
        faces = [-1 if card is None else card for card in display.show]
        laid = tuple(zip(faces, display.turns or [0] * len(faces), strict=True))
        faces, turns = zip(*random.choice(sorted(brute.sights(trick, laid))), strict=True)
        named = synth.decode(strategy, Display(tuple(None if f < 0 else f for f in faces), turns))
        answers, shown = (
            named if trick.guesses > 1 else [named],
            tuple(sorted(f for f in faces if f >= 0)),
        )
        assert any((a.hide, shown) in splits and a.secret == secret for a in answers)
        assert len(answers) <= trick.guesses


@settings(max_examples=40)
@given(trick=brute.small_tricks())
def test_conversions_lose_nothing(trick, tmp_path):
    decision = synth.solve(trick, partial=True, output=tmp_path / "a.json")
    synth.convert(tmp_path / "a.json", tmp_path / "b.csv")
    synth.convert(tmp_path / "b.csv", tmp_path / "c.npz", trick, partial=decision.strategy.partial)
    synth.convert(tmp_path / "c.npz", tmp_path / "d.json")
    first, last = (json.loads((tmp_path / name).read_text()) for name in ("a.json", "d.json"))
    assert first.pop("success_rate", 1) == decision.served / decision.hands and first == last
    result = synth.verify(tmp_path / "c.npz")
    assert (result.valid, result.served) == (True, decision.served)


def test_streams_a_line_each(cli):
    cli("solve --deck 8 --hand 3 -o s.npz")
    displays = cli("encode s.npz", stdin=b"\xef\xbb\xbf6, 1, 4\r\n\r\n0 1 2\r\n").out
    hidden = cli("decode s.npz", stdin=displays.encode()).out.split()
    hands = [
        sorted([*shown.split(), card])
        for shown, card in zip(displays.splitlines(), hidden, strict=True)
    ]
    assert hands == [["1", "4", "6"], ["0", "1", "2"]]


def test_pick_and_secret_are_typed_with_the_cards(cli):
    cli("solve --deck 4 --hand 3 --chooser audience --secret 2 --rotations 2 -o s.json")
    display = cli("encode s.json 0 1 3 pick=1 secret=1").out
    assert cli(f"decode s.json {display}").out == "1 secret=1\n"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("encode s.json 1 1 2", "card 1 is repeated"),
        ("encode s.json 1 2", "3 cards, not 2"),
        ("encode s.json 1 2 8", "card 8 is not in the deck"),
        ("encode s.json 1 2 x", "unknown card 'x'"),
        ("decode s.json 1 _", "face down"),
        ("decode s.json 1 2 --deck 9", "not the trick asked for"),
        ("verify nothing.json", "cannot read"),
        ("convert s.json s.txt", "must end in"),
        ("solve --deck 2 --hand 3", "cannot be drawn"),
        ("solve --hand 3", "needs --deck"),
        ("solve --deck 8 --hand 3 -o no/s.json", "no folder"),
        ("solve --deck 725 --hand 6", "`synth prove`"),
        ("solve --deck 124 --hand 5 --engine networkx", "too large"),
        ("limit --hand 4 --hide middle", "no middle place"),
    ],
)
def test_bad_input_names_its_cause(command, cause, cli):
    cli("solve --deck 8 --hand 3 -o s.json")
    outcome = cli(command)
    assert (outcome.status, outcome.out) == (2, "") and cause in outcome.err


def test_a_certificate_does_not_replace_a_compact_table(cli):
    cli("solve --deck 8 --hand 3 -o s.npz")
    before = Path("s.npz").read_bytes()
    assert cli("solve --deck 9 --hand 3 -o s.npz --json").json["output"] == "s.certificate.json"
    assert Path("s.npz").read_bytes() == before
