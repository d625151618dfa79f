"""Random card games get the verdicts that listing them gives, and tables that really work."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from ortools.sat.python import cp_model
from random_card_games import Listed, RandomCardGame, RandomOrderedGame, most_served

import synth
from synth.check.core.context import Context
from synth.check.core.evidence import check_file
from synth.check.core.games.reference import play
from synth.model.card_table import CardTable
from synth.rules.notation import in_order
from synth.runtime.watch import Watch
from synth.search.cards import certificates
from synth.search.cards.by_flow import UNEVEN_BLOCKS
from synth.search.cards.listing import list_card_game

MOST_SITUATIONS = 70
PATHS = {
    certificates.CardFlow: "flow",
    certificates.CardViolator: "violator",
    certificates.CommutingMagician: "commuting",
    certificates.MagicianByOrder: "by order",
    certificates.Shares: "shares",
    certificates.CountOnTemplates: "counting",
    certificates.ListedSights: "listed sights",
}


def path_of(decision):
    if any(UNEVEN_BLOCKS in sentence for sentence in decision.explanation):
        return "uneven blocks"
    if isinstance(decision.strategy, CardTable):
        return "matching"
    if any(getattr(decision.certificate, "held", ())):
        return "held cards"
    return PATHS.get(type(decision.certificate), "general")


def hold_against_listing(seed, deck, folder, kind=RandomCardGame, **options):
    """Return the path that `prove` took, or None if the deck is empty or hard to solve directly."""
    plain = Listed(seed, deck, kind)
    if not 0 < len(plain.situations()) <= MOST_SITUATIONS:
        return None
    most, situations = most_served(plain, cp_model)
    if most is None:
        return None
    verdict = "possible" if most == situations else "impossible"

    game = kind(seed).with_deck(deck)
    proved = synth.prove(game, output=folder / "proof.json", **options)
    assert (proved.verdict, proved.hands) == (verdict, situations)
    assert proved.served in (None, most)
    assert synth.verify(folder / "proof.json", kind).valid
    assert check_file(Context(folder / "proof.json", games=[kind])).verdict == verdict

    partial = verdict == "impossible"
    solved = synth.solve(game, partial=partial, output=folder / "table.json", **options)
    assert (solved.verdict, solved.served) == (verdict, most)
    if most:
        synth.convert(solved.strategy, folder / "table.csv")
        names = ["table.json", "table.csv"]
        if not game.rules.extra:
            names.append("table.npz")
            synth.convert(solved.strategy, folder / "table.npz")
            assert check_file(Context(folder / "table.npz", games=[kind])).served == most
        saved = [synth.load(folder / name, game, partial=partial) for name in names]
        for table in (solved.strategy, *saved):
            assert play(plain, table.moves, table.answers, partial) == situations
            assert all(table.moves[key] == move for key, move in table.moves.items())
            assert all(
                set(table.answers[key]) == set(given) for key, given in table.answers.items()
            )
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
        ("counting", 24, 7),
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
    assert_is_the_same_game(RandomCardGame(seed).with_deck(deck), Listed(seed, deck))


@pytest.mark.parametrize(
    ("path", "seed", "deck"),
    [
        ("shares", 1, 3),
        ("by order", 5, 6),
        ("counting", 7, 4),
        ("held cards", 209, 6),
        ("matching", 145, 8),
        ("general", 4, 3),
        ("counting", 156, 6),
    ],
)
def test_each_path_for_ordered_games_gives_the_right_verdict(path, seed, deck, tmp_path):
    assert hold_against_listing(seed, deck, tmp_path, RandomOrderedGame) == path


@settings(max_examples=30)
@given(seed=st.integers(0, 10**6), deck=st.integers(1, 6))
def test_random_ordered_games_get_the_right_verdict(seed, deck, tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    assume(hold_against_listing(seed, deck, folder, RandomOrderedGame))


@settings(max_examples=30)
@given(seed=st.integers(0, 10**6), deck=st.integers(1, 6))
def test_ordered_templates_give_what_the_rules_give_on_a_whole_deck(seed, deck):
    listed = Listed(seed, deck, RandomOrderedGame)
    assert_is_the_same_game(RandomOrderedGame(seed).with_deck(deck), listed)


def assert_is_the_same_game(game, plain):
    lines = lines_of(plain)
    # Ask about single values first, since they are looked up otherwise once all have been listed.
    situations = set(plain.situations())
    for near_miss in Listed(game.seed, game.deck + 1, type(game.rules)).situations():
        assert (near_miss in game) == (near_miss in situations)
    moves = list(dict.fromkeys(line[1] for line in in_order(lines) if len(line) == 2))
    for situation in plain.situations()[::7]:
        for move in moves[::5]:
            is_allowed = move in game.moves(situation)
            assert is_allowed == ((situation, move) in lines)
            if is_allowed:
                assert set(game.sights(situation, move)) == set(plain.sights(situation, move))
    assert lines_of(game) == lines
    if lines:
        listing = list_card_game(game, Watch())
        assert listing.lines() == lines
        assert len(listing.situations) == len(situations)
        assert len(listing.move_value) == sum(len(line) == 2 for line in lines)


@settings(max_examples=60)
@given(
    seed=st.integers(0, 10**6),
    deck=st.integers(2, 5),
    kind=st.sampled_from([RandomCardGame, RandomOrderedGame]),
    data=st.data(),
)
def test_pins_get_the_verdict_that_listing_gives(seed, deck, kind, data):
    plain = Listed(seed, deck, kind)
    rows = in_order(line for line in lines_of(plain) if len(line) == 2)
    assume(rows and len(plain.situations()) <= 30)
    some_rows = st.lists(st.sampled_from(rows), max_size=3, unique=True)
    constraints = {"pin": data.draw(some_rows), "forbid": data.draw(some_rows)}
    decision = synth.solve(kind(seed).with_deck(deck), **constraints)
    expected = synth.solve(Listed(seed, deck, kind), **constraints)
    assert (decision.verdict, decision.scope) == (expected.verdict, expected.scope)
    assert decision.hands == expected.hands
    if table := decision.strategy:
        assert play(plain, table.moves, table.answers, False) == decision.hands
        assert all(table.moves[situation] == move for situation, move in constraints["pin"])
        assert all(table.moves[situation] != move for situation, move in constraints["forbid"])
