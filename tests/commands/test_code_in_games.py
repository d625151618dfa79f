"""Anyone's code, and the known constructions, played by the rules of any game."""

import json
from itertools import combinations, permutations
from pathlib import Path
from random import Random

import card_games
import ordered_games as games
import pytest
from schemas import validate

import synth
from synth.check.core.games.reference import play
from synth.commands.sources.card_lists import as_cards

BERLEKAMP = """
from itertools import permutations

def encode(hand):
    place = sum(hand) % len(hand)
    rest = hand[:place] + hand[place + 1 :]
    return list(list(permutations(rest))[(hand[place] - place) // len(hand)])
"""
DECODER = """
def decode(show):
    rest = sorted(show)
    card = list(permutations(rest)).index(tuple(show)) * (len(show) + 1) + -sum(rest) % (len(show) + 1)
    for other in rest:
        card += other <= card
    return card
"""
AS_A_TRICK = "--hand 3 --deck 8"
AS_A_GAME = f"--game {games.__file__}:Cheney --set hand=3 --deck 8"


@pytest.mark.parametrize("about", [AS_A_TRICK, AS_A_GAME])
@pytest.mark.parametrize("code", [BERLEKAMP, BERLEKAMP + DECODER])
def test_a_plain_module_is_verified(code, about, cli):
    Path("mine.py").write_text(code)
    outcome = cli(f"verify mine.py {about} --json")
    assert (outcome.status, outcome.json["served"]) == (0, 56)


@pytest.mark.parametrize(
    "about",
    [
        AS_A_TRICK,
        AS_A_GAME,
        f"--game {card_games.__file__}:Announced --set hand=3 --set suits=2 --deck 8",
    ],
)
def test_an_encoder_alone_is_refuted_by_two_hands(about, cli):
    Path("mine.py").write_text("def encode(hand): return hand[1:]")
    outcome = cli(f"verify mine.py {about}")
    assert outcome.status == 1
    assert outcome.out.count("{") == 2 or "share the display" in outcome.out


@pytest.mark.parametrize("about", ["", f"--game {games.__file__}:Cheney --set hand=5 --deck 52"])
@pytest.mark.parametrize("decoder", ["", "def decode(show): return 0"])
def test_a_recipe_that_fails_at_once_is_not_run_on_every_hand(about, decoder, cli):
    Path("mine.py").write_text(
        "def encode(hand):\n"
        "    with open('calls', 'a') as file: file.write('.')\n"
        f"    return hand[1:]\n{decoder}"
    )
    assert cli(f"verify mine.py {about}").status == 1
    assert len(Path("calls").read_text()) <= 1000


class WithSets:
    """It was written for the game's own values."""

    def __init__(self, table):
        self.table = table

    def encode(self, hand):
        assert hand - {min(hand)} < hand
        return self.table.moves[hand]

    def decode(self, row):
        return self.table.answers[row][0]


@pytest.mark.parametrize("suffix", [".json", ".npz"])
def test_code_may_use_the_values_of_a_card_game(suffix, tmp_path):
    game = games.NotRising(3).with_deck(5)
    table = synth.load(synth.solve(game, output=tmp_path / f"table{suffix}").output, game)
    assert synth.verify(WithSets(table), game).valid


def test_code_may_ask_the_game_about_what_it_is_given():
    game = games.NotRising(3).with_deck(5)
    hand, row = as_cards(frozenset({1, 2, 4})), as_cards((4, 1))
    assert hand in game and row in game.moves(hand)
    assert list(game.answers(hand, row, row)) == [2]


def test_code_for_a_plain_game(cli):
    code = (
        "def decode(coins): return coins[1] ^ 2 * coins[2] ^ 3 * coins[3]\n"
        "def encode(situation):\n"
        "    coins, target = situation\n"
        "    return [c ^ (i == decode(coins) ^ target) for i, c in enumerate(coins)]\n"
    )
    Path("mine.py").write_text(code)
    assert cli("verify mine.py --game coins --set n=4").status == 0
    Path("mine.py").write_text(code.replace("^ target", ""))
    assert "gets no right answer" in cli("verify mine.py --game coins --set n=4").out
    Path("mine.py").write_text("def encode(s): return [1 - s[0][0], *s[0][1:]]")
    assert "give the same sight" in cli("verify mine.py --game coins --set n=4").out


def test_the_decoder_of_a_game_cannot_read_the_encoder_s_notes():
    class Cheat:
        notes = {}  # noqa: RUF012

        def encode(self, hand):
            return self.notes.setdefault(
                tuple(hand), synth.encode("berlekamp", hand, {"deck": 8, "hand": 3}).show
            )

        def decode(self, row):
            return next(sum(hand) - sum(row) for hand in self.notes if self.notes[hand] == row)

    assert synth.verify(Cheat(), games.Cheney(3).with_deck(8)).valid is False


class Plain(synth.Game):
    """A card game, listed as a plain one."""

    def __init__(self, name):
        self.dealt = {
            "rising": games.NotRising(4),
            "word": games.HigherOrLower(4, 2),
            "heckled": card_games.Ends(4),
        }[name].with_deck(12)

    def situations(self):
        return self.dealt.situations()

    def moves(self, hand):
        return self.dealt.moves(hand)

    def sights(self, hand, row):
        return self.dealt.sights(hand, row)

    def answers(self, hand, sight, move):
        return self.dealt.answers(hand, sight, move)


@pytest.mark.parametrize("name", ["rising", "word", "heckled"])
def test_a_construction_survives_on_the_hands_that_the_rules_allow(name):
    plain = Plain(name)
    berlekamp = synth.load("berlekamp", synth.Trick(12, 4))
    rows = [synth.encode(berlekamp, hand).show for hand in combinations(range(12), 4)]
    expected = {"rising": sum(list(row) != sorted(row) for row in rows), "word": 495, "heckled": 0}
    for game in (plain, plain.dealt):
        compared = synth.compare(["berlekamp", "found"], game)
        validate(compared.to_json())
        assert [each["served"] for each in compared.strategies] == [expected[name], 495]


def test_tables_of_a_game_are_compared(cli):
    game = f"--game {games.__file__}:NotRising"
    assert cli(f"alternatives {game} --set hand=3 --deck 5 --count 2 -o t").status == 0
    cli(f"convert t/strategy-1.json same.npz {game}")
    result = cli(f"compare t/strategy-1.json t/strategy-2.json same.npz {game} --json").json
    first, second = (synth.load(f"t/strategy-{number}.json").moves for number in (1, 2))
    assert result["pairs"][0]["same_display"] == sum(first[each] == second[each] for each in first)
    hidden_alike = sum(set(first[each]) == set(second[each]) for each in first)
    assert result["pairs"][0]["same_hidden"] == hidden_alike
    assert [(each["a"], each["b"]) for each in result["same"]] == [
        ("t/strategy-1.json", "same.npz")
    ]


def test_a_data_frame_has_the_answers():
    frame = synth.solve(card_games.Heckled(4).with_deck(6)).strategy.to_pandas()
    for hand, move, sights, answers in frame.itertuples(index=False):
        assert len(sights) == 4 and set(answers) == hand - set(move)


# Hiding rules.


@pytest.mark.parametrize(
    ("game", "deck"),
    [(games.NotRising(4), 23), (card_games.Heckled(5), 14), (games.NotHighest(3), 6)],
)
def test_a_rule_plays_a_card_game(game, deck, tmp_path):
    found = synth.rules(game, output=tmp_path / "rule.json")
    assert (found.rules[0]["max_deck"], found.limit) == (deck, deck)
    validate(json.loads((tmp_path / "rule.json").read_text()))
    rule = synth.load(tmp_path / "rule.json")
    assert play(game.with_deck(deck), rule.moves, rule.answers, False)
    synth.practice(tmp_path / "rule.json", tmp_path / "rule.html", hands=5)
    assert "Only the orders in the table" in (tmp_path / "rule.html").read_text()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda rule: rule["game"]["set"].update(deck=6), "too many for its orders"),
        (lambda rule: rule["orders"].append(rule["orders"][0]), "share a sight"),
        (lambda rule: rule["orders"][0][0].reverse(), "may not be played"),
        (lambda rule: rule["orders"][0][1][0].reverse(), "no right answer"),
        (lambda rule: rule.update(hand=4), "not just its hands"),
    ],
)
def test_a_forged_rule_is_rejected(change, complaint, tmp_path):
    path = tmp_path / "rule.json"
    synth.rules(games.NotRising(3), output=path)
    rule = json.loads(path.read_text())
    change(rule)
    path.write_text(json.dumps(rule))
    assert complaint in synth.verify(path, games.NotRising).counterexample["message"]


@pytest.mark.parametrize(
    ("game", "why"),
    [
        (games.LeadLower(4), "depends on which card is hidden"),
        (games.FiveRanks(), "depending on their suits, ranks or size"),
        (games.EitherOfTwo(4), "every card of the hand but one"),
        (synth.load_game("coins", n=2), "needs a CardGame"),
    ],
)
def test_rules_says_why_it_refuses_a_game(game, why):
    with pytest.raises(synth.SynthError, match=why):
        synth.rules(game)


def test_practice_says_why_it_refuses_a_game(tmp_path):
    table = synth.solve(games.HigherOrLower(3).with_deck(6)).strategy
    with pytest.raises(synth.SynthError, match="is no such row"):
        synth.practice(table, tmp_path / "page.html")


# Tricks as strangers perform them.


def test_a_key_card_that_moves_is_identified():
    random = Random(1)
    pack = synth.Conventions().pack
    lines = []
    for _ in range(12):
        hand = random.sample(pack, 5)
        key, *rest = (pack[card] for card in synth.encode("pigeonhole", hand).show)
        rest.insert(random.randrange(4), key)
        [hidden] = set(hand) - set(rest)
        lines.append(f"{' '.join(rest)}: {hidden}")
    found = synth.identify(lines)
    assert not found.matches
    assert {
        "strategy": "pigeonhole",
        "options": ["--deck", "52", "--hand", "5"],
    } in found.with_free_key


NOTHING_HIDDEN = "--hand 4 --hidden 0 --secret 21 --deck 6"


@pytest.mark.parametrize("name", ["t.json", "t.csv", "t.npz"])
def test_an_order_alone_sends_a_secret(name, cli):
    assert cli(f"solve {NOTHING_HIDDEN} -o {name}").status == 0
    assert cli(f"verify {name} {NOTHING_HIDDEN}").status == 0
    row = cli(f"encode {name} 0 2 3 5 secret=17 {NOTHING_HIDDEN}").out
    assert sorted(row.split()) == list("0235")
    assert cli(f"decode {name} {row} {NOTHING_HIDDEN}").out == "secret=17\n"


def test_with_nothing_hidden_the_deck_does_not_matter(tmp_path):
    assert synth.limit(5, hidden=0, secret=101, output=tmp_path / "l.json").unbounded
    assert synth.verify(tmp_path / "l.json").valid
    assert synth.limit(5, hidden=0, secret=121).max_deck == 0
    assert synth.limit(3, hidden=0, secret=4, copies=2).max_deck == 0


def test_a_decoder_may_give_the_secret_alone():
    class Orders:
        def encode(self, hand, secret):
            return list(permutations(hand))[secret]

        def decode(self, show):
            return list(permutations(sorted(show))).index(tuple(show))

    assert synth.verify(Orders(), synth.Trick(5, 3, hidden=0, secret=6)).valid
