"""Check a magician who commutes with every relabelling of the cards, at any deck size.

Such a magician is given by the answers to one sight of each orbit. A relabelled sight gets the
relabelled answers. For that to define them, the answers must use only the sight's own cards, and each
relabelling that keeps the sight must keep them.

Theorem. If one situation of each orbit has a move whose sights all get a right answer, then every
situation has one.

Proof. Relabel that move. The rules and the magician both commute with the relabelling.
"""

from itertools import starmap

from synth.check.core.cards.orbits import SmallPack
from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.games.subjects import CardSubject
from synth.reading import Json, as_list, at_most, only, require
from synth.rules.cards.relabellings import templates_in_orbit
from synth.rules.cards.tokens import cards_in, renamed
from synth.rules.game import Value
from synth.rules.values import from_json


def check_commuting(subject: CardSubject, certificate: Json, context: Context) -> Claim:
    """Play the magician of a certificate."""
    pack = SmallPack(subject.templates)
    deck = subject.deck
    answers_to = answers_to_templates(pack, certificate["commuting"])

    def gets_a_right_answer(sight: Value, right: tuple[Value, ...]) -> bool:
        """Compare the answers on the sight's template, where the magician's are known."""
        cards = cards_in(sight)
        lower = pack.carrying.lowering(cards)
        given = answers_to.get(renamed(sight, lower), ())
        return any(cards_in(each) <= cards and renamed(each, lower) in given for each in right)

    in_the_deck = [situation for situation in pack.firsts if pack.fits(situation, deck)]
    for situation in in_the_deck:
        works = any(
            pack.fits((situation, move), deck) and all(starmap(gets_a_right_answer, sights.items()))
            for move, sights in pack.usable(situation).items()
        )
        require(works, "wrong", f"no move of the situation {situation!r:.200} is answered rightly")
    # On a deck that holds the small pack, the magician has been played in every orbit.
    hands = pack.game.count_situations(deck)
    return subject.claim("possible", hands=hands, unbounded=deck >= pack.deck)


def answers_to_templates(pack: SmallPack, rows: Json) -> dict[Value, frozenset[Value]]:
    """Spread each row, a sight with its answers, over the templates of its orbit."""
    answers_to: dict[Value, frozenset[Value]] = {}
    seen = {line[2] for line in pack.game.lines() if len(line) == 3}
    sights = {pack.carrying.template_of(sight) for sight in seen}
    for row in as_list(rows):
        sight = from_json(only(row, "sight answers")["sight"], pack.suits)
        answers = frozenset(from_json(each, pack.suits) for each in as_list(row["answers"]))
        require(
            len(answers) <= pack.game.guesses, "guesses", "a sight gets more answers than allowed"
        )
        in_sight = cards_in(answers) <= cards_in(sight)
        require(in_sight, "symmetry", "an answer has a card that its sight does not show")
        most = pack.game.hand + pack.game.extra
        at_most(len(cards_in(sight)), most, "cards in a sight of this game")
        row_template = pack.carrying.template_of((sight, answers))
        # The orbit of a value that is no sight of the game could be vast.
        require(row_template[0] in sights, "claim", "a row is for no sight of the game")
        for image, given in templates_in_orbit(row_template):
            agrees = answers_to.setdefault(image, given) == given
            require(agrees, "symmetry", "the rows give one sight two sets of answers")
    return answers_to
