"""Right answers that depend on the move: in users' games, and in heckled face-down tricks."""

import json
from itertools import combinations, permutations, product
from pathlib import Path

import brute
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from listed_games import Listed, some_rules
from places import ALL_SAMPLES

import synth
from synth import Game, SynthError, Trick
from synth.check.core.games.crowds import needs_of
from synth.rules.game import takes_move
from synth.rules.hands import Situation, as_order, display_of

BARE_ORDERS = ALL_SAMPLES / "bare_orders"
pytestmark = pytest.mark.usefixtures("in_process")


class ByMove(Listed):
    """One sight may have other right answers under each move."""

    def answers(self, situation, sight, move):
        return self.rules[situation][move][sight]

    def served_by(self, magician):
        def works(sights):
            return all(set(right) & set(magician[sight]) for sight, right in sights.items())

        return sum(any(map(works, moves.values())) for moves in self.rules.values())


class TurningByMove(ByMove):
    def symmetry(self, card):
        return (card + 1) % 3


@settings(max_examples=120)
@given(seed=st.integers(0, 10**6), guesses=st.sampled_from([1, 1, 2]))
def test_random_games_match_brute_force(tmp_path, seed, guesses):
    rules = some_rules(seed, 6)
    game = ByMove(dict(enumerate(rules)), guesses)
    most = max(map(game.served_by, game.magicians()))
    decision = synth.solve(game, partial=True, output=tmp_path / "s.json")
    assert (decision.verdict == "possible", decision.served) == (most == len(rules), most)
    assert synth.verify(tmp_path / "s.json", game).served == most
    assert synth.prove(game, output=tmp_path / "c.json").verdict == decision.verdict
    assert synth.verify(tmp_path / "c.json", game).valid


@settings(max_examples=200)
@given(seed=st.integers(0, 10**6), guesses=st.sampled_from([1, 1, 2]))
def test_no_count_refutes_situations_that_can_all_be_served(seed, guesses):
    rules = dict(enumerate(some_rules(seed, 5)))
    for size in range(1, len(rules) + 1):
        for crowd in combinations(rules, size):
            needs = needs_of(ByMove(rules, guesses), crowd)
            needed = sum(need.at_least for need in needs)
            allowed = guesses * len({sight for need in needs for sight, _ in need.guesses})
            if needed > allowed:
                part = ByMove({situation: rules[situation] for situation in crowd}, guesses)
                assert max(map(part.served_by, part.magicians())) < size


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.integers(1, 2))
def test_symmetric_search_matches_brute_force(seed, guesses):
    def turned(sights, by):
        return {(s + by) % 3: [(a + by) % 3 for a in right] for s, right in sights.items()}

    rules = {
        (str(kind), by): {(move + by) % 3: turned(sights, by) for move, sights in moves.items()}
        for (kind, moves), by in product(enumerate(some_rules(seed, 3)), range(3))
    }
    game = TurningByMove(rules, guesses)
    turning = ([[(a + by) % 3 for a in m[0]] for by in range(3)] for m in game.magicians())
    exists = any(game.served_by(magician) == len(rules) for magician in turning)
    assert (synth.solve(game, symmetry="cyclic").verdict == "possible") == exists


class Kept(Game):
    """A heckler turns one of two shown cards over, and the magician names the card that was kept."""

    def __init__(self, deck):
        self.deck = deck

    def situations(self):
        return map(frozenset, combinations(range(self.deck), 3))

    def moves(self, hand):
        return permutations(hand, 2)

    def sights(self, hand, row):
        return [(None, row[1]), (row[0], None)]

    def answers(self, hand, sight, row):
        return hand - set(row)


def test_naming_the_card_that_was_kept():
    verdicts = [synth.solve(Kept(deck)).verdict for deck in range(3, 8)]
    assert verdicts == ["possible"] * 2 + ["impossible"] * 3


def test_the_checker_rejects_an_answer_that_suits_only_another_move(tmp_path):
    path = tmp_path / "s.json"
    game = ByMove({0: {0: {0: [0]}, 1: {0: [1]}}}, 1)
    synth.solve(game, output=path)
    table = json.loads(path.read_text())
    table["moves"][0][1] ^= 1
    path.write_text(json.dumps(table))
    assert synth.verify(path, game).counterexample["fault"] == "wrong"


def test_a_matching_of_the_graph_gets_the_move_that_can_be_answered():
    game = ByMove({0: {0: {0: []}, 1: {0: [1]}, 2: {1: []}}}, 1)
    graph = synth.graph(game)
    assert list(graph.edges) == [(("situation", 0), ("sight", 0))]
    assert synth.verify(set(graph.edges), game).valid


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (lambda situation, sight: [0], False),
        (lambda situation, sight, spare=1: [spare], False),
        (lambda *given: [len(given)], False),
        (lambda situation, sight, row: [row], True),
        (lambda situation, sight, move=None: [move], True),
    ],
)
def test_the_form_is_chosen_by_the_signature(answers, expected):
    game = Listed({0: {7: {0: []}}}, 1)
    game.answers = answers
    assert takes_move(game) == expected
    assert (synth.solve(game).strategy.answers[0] == (7,)) == expected


def test_a_mistake_names_the_move():
    with pytest.raises(SynthError, match=r"answers\(0, 1, 2\) must give a list"):
        synth.solve(ByMove({0: {2: {1: 5}}}, 1))


@st.composite
def heckled_face_down_tricks(draw):
    hand = draw(st.sampled_from([2, 3, 3, 3]))
    layouts = ["inline"] if hand == 2 else ["row", "row", "row", "reversible", "inline"]
    layout = draw(st.sampled_from(layouts))
    return Trick(
        deck=draw(st.integers(hand, 4 if (hand, layout) == (3, "inline") else 6)),
        hand=hand,
        layout=layout,
        face_down=True,
        swaps=draw(st.integers(1, 2)),
        swap_kind=draw(st.sampled_from(["adjacent", "any"])),
        secret=draw(st.sampled_from([1, 1, 2])),
        guesses=draw(st.sampled_from([1, 1, 2])),
        jokers=draw(st.sampled_from([0, 0, 0, 2])),
        chooser=draw(st.sampled_from(["assistant", "assistant", "assistant", "audience"])),
    )


def as_rows(strategy):
    return [row._asdict() | {"turns": [0] * len(row.show)} for row in strategy.rows()]


@settings(max_examples=25)
@given(heckled_face_down_tricks())
def test_heckled_face_down_tricks_match_brute_force(trick):
    possible = brute.has_face_down_strategy(trick)
    assume(possible is not None)
    decision = synth.solve(trick)
    assert decision.verdict == ("possible" if possible else "impossible")
    if possible:
        assert brute.works(trick, as_rows(decision.strategy))


def test_every_heckle_of_an_inline_display_names_the_same_card():
    trick = Trick(5, 3, layout="inline", secret=2, swaps=1, face_down=True)
    assert brute.has_face_down_strategy(trick)
    strategy = synth.solve(trick).strategy
    assert brute.works(trick, as_rows(strategy))
    for hand, secret, splits in brute.situations(trick):
        right = brute.face_down_moves_read_rightly(trick, splits, secret, strategy.answers)
        displays = synth.encode(strategy, hand, secret=secret, all=True)
        assert sorted(map(as_order, displays)) == sorted({laid for _, laid in right})


@settings(max_examples=60)
@given(random=st.randoms(use_true_random=False), guesses=st.integers(1, 2))
def test_bare_orders_are_valid_if_all_heckles_name_the_same_cards(tmp_path, random, guesses):
    trick = Trick(3, 3, swaps=1, face_down=True, guesses=guesses)
    [(hand, secret, splits)] = brute.situations(trick)
    _, laid = random.choice(sorted(brute.face_down_moves(trick, splits)))
    magician = {
        sight: [((card,), 0) for card in random.sample(hand, guesses)]
        for sight in sorted(brute.sights(trick, laid))
    }
    document = {"format": "synth-strategy", "version": 1, "trick": trick.to_dict()}
    document |= {"moves": [[Situation(hand), laid]], "answers": list(magician.items())}
    (tmp_path / "s.json").write_text(json.dumps(document))
    right = brute.face_down_moves_read_rightly(trick, splits, secret, magician)
    hidden = [hide for hide, order in right if order == laid]
    assert synth.verify(tmp_path / "s.json").valid == bool(hidden)
    if hidden:
        assert next(synth.load(tmp_path / "s.json").rows()).hide in hidden


@settings(max_examples=40)
@given(random=st.randoms(use_true_random=False), guesses=st.integers(1, 2))
def test_a_dict_of_displays_is_valid_if_some_hidden_cards_fit(random, guesses):
    trick = Trick(4, 3, swaps=1, face_down=True, guesses=guesses)
    displays, choices = {}, []
    for hand, _, splits in brute.situations(trick):
        moves = sorted(brute.face_down_moves(trick, splits))
        _, laid = random.choice(moves)
        displays[hand] = show = display_of(laid, 1).show
        choices.append([{"hand": hand, "show": show, "hide": h} for h, o in moves if o == laid])
    fits = any(brute.works(trick, rows) for rows in product(*choices))
    assert synth.verify(displays, trick).valid == fits


@pytest.mark.parametrize(
    ("name", "status"),
    [("valid", 0), ("two_cards_named", 1), ("refuted_by_count", 0), ("refuted_by_proof", 0)],
)
def test_released_files_with_bare_orders(name, status, cli):
    assert cli("verify", BARE_ORDERS / f"{name}.json").status == status


def test_a_proof_about_bare_orders_refutes_no_other_trick(cli):
    certificate = json.loads((BARE_ORDERS / "refuted_by_proof.json").read_text())
    Path(certificate["drat"]).write_bytes((BARE_ORDERS / certificate["drat"]).read_bytes())
    del certificate["cnf"]
    Path("c.json").write_text(json.dumps(certificate))
    assert cli("verify c.json").status == 0
    certificate["trick"]["guesses"] = 9
    Path("c.json").write_text(json.dumps(certificate))
    assert cli("verify c.json").status in (1, 3)


def test_a_subclass_whose_answers_take_no_move_is_refused():
    class Lenient(Trick):
        def answers(self, situation, sight):
            return super().answers(situation, sight)

    with pytest.raises(synth.SynthError, match=r"Lenient.answers\(self, situation, sight, move\)"):
        Lenient(3, 3, swaps=1, face_down=True)
    assert synth.solve(Lenient(3, 3, swaps=1)).verdict == synth.solve(Trick(3, 3, swaps=1)).verdict


def test_a_subclass_that_changes_nothing_has_the_verdict_of_the_trick():
    class Same(Trick):
        def moves(self, situation):
            return super().moves(situation)

    for deck in (4, 5):
        sizes = {"deck": deck, "hand": 3, "swaps": 1, "face_down": True}
        assert set(Same(**sizes).moves(Situation((0, 1, 2)))) == set(
            Trick(**sizes).moves(Situation((0, 1, 2)))
        )
        assert synth.solve(Same(**sizes)).verdict == synth.solve(Trick(**sizes)).verdict


def test_the_moves_of_a_subclass_say_what_is_hidden():
    class Strict(Trick):
        def moves(self, situation):
            return [move for move in super().moves(situation) if move.hide != (0,)]

        def answers(self, situation, sight, move):
            return super().answers(situation, sight, move)

    moves = Strict(3, 3, swaps=1, face_down=True).moves(Situation((0, 1, 2)))
    assert {hide for _, hide in moves} == {(1,), (2,)}


def test_a_subclass_may_have_pairs_of_its_own_for_moves():
    class Timed(Trick):
        def moves(self, situation):
            return product(super().moves(situation), ["fast", "slow"])

        def sights(self, situation, move):
            return super().sights(situation, move[0])

    assert synth.solve(Timed(5, 3)).verdict == "possible"
