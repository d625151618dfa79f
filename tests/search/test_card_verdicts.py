"""Random card games get the verdicts that listing them gives, and tables that really work."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from ortools.sat.python import cp_model
from random_card_games import Listed, RandomCardGame, most_served

import synth
from synth.check.core.games.reference import play
from synth.search.cards.certificates import CardFlow, CardViolator, CommutingMagician
from synth.search.cards.decide import UNEVEN_BLOCKS

MOST_SITUATIONS = 70
PATHS = {CardFlow: "flow", CardViolator: "violator", CommutingMagician: "commuting"}


def path_of(decision):
    if any(UNEVEN_BLOCKS in sentence for sentence in decision.explanation):
        return "uneven blocks"
    return PATHS.get(type(decision.certificate), "general")


def hold_against_listing(seed, deck, folder, **options):
    """Return the path that `prove` took, or None if the deck is empty or hard to solve directly."""
    plain = Listed(seed, deck)
    if not 0 < len(plain.situations()) <= MOST_SITUATIONS:
        return None
    most, situations = most_served(plain, cp_model)
    if most is None:
        return None
    verdict = "possible" if most == situations else "impossible"

    game = RandomCardGame(seed).with_deck(deck)
    proved = synth.prove(game, output=folder / "proof.json", **options)
    assert (proved.verdict, proved.hands) == (verdict, situations)
    assert proved.served in (None, most)
    assert synth.verify(folder / "proof.json", RandomCardGame).valid

    partial = verdict == "impossible"
    solved = synth.solve(game, partial=partial, output=folder / "table.json", **options)
    assert (solved.verdict, solved.served) == (verdict, most)
    if most:
        synth.convert(solved.strategy, folder / "table.csv")
        saved = [
            synth.load(folder / name, game, partial=partial) for name in ("table.json", "table.csv")
        ]
        for table in (solved.strategy, *saved):
            assert play(plain, table.moves, table.answers, partial) == situations
            assert len(table.moves) == most
    return path_of(proved)


@pytest.mark.parametrize(
    ("path", "seed", "deck"),
    [
        ("flow", 44, 7),
        ("flow", 34, 6),
        ("violator", 38, 7),
        ("violator", 27, 6),
        ("uneven blocks", 35, 6),
        ("commuting", 21, 4),
        ("general", 24, 7),
    ],
)
def test_each_path_gives_the_right_verdict(path, seed, deck, tmp_path):
    assert hold_against_listing(seed, deck, tmp_path) == path


@settings(max_examples=25)
@given(seed=st.integers(0, 10**6), deck=st.integers(1, 5))
def test_random_games_get_the_right_verdict(seed, deck, tmp_path_factory):
    assume(hold_against_listing(seed, deck, tmp_path_factory.mktemp("game")))


def lines_of(game):
    lines = set()
    for situation in game.situations():
        lines.add((situation,))
        for move in game.moves(situation):
            lines.add((situation, move))
            for sight in game.sights(situation, move):
                lines.add((situation, move, sight))
                right = game.answers(situation, sight, move)
                lines.update((situation, move, sight, answer) for answer in right)
    return lines


@settings(max_examples=120)
@given(seed=st.integers(0, 10**6), deck=st.integers(1, 6))
def test_the_templates_give_what_the_rules_give_on_a_whole_deck(seed, deck):
    assert lines_of(RandomCardGame(seed).with_deck(deck)) == lines_of(Listed(seed, deck))
