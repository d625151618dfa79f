"""Check a magician who looks only at the order, the suits and the equal ranks of the cards that are seen.

Such a magician is given by the answers to each template of a sight, under `ByRank`. They may use only the
sight's own cards, and are carried to the deck with it.

Theorem. If each template of a situation has a move whose sights all get a right answer, then every
situation has one.

Proof. Carry that move to the situation. Its sights have the same templates as before.
"""

from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.games.subjects import CardSubject
from synth.reading import Json, as_list, only, require
from synth.rules.cards.patterns import CardSet, laid_on
from synth.rules.cards.templates import ByRank
from synth.rules.cards.tokens import cards_in
from synth.rules.game import Value
from synth.rules.values import from_json


def check_by_order(subject: CardSubject, certificate: Json, context: Context) -> Claim:
    """Play the magician of a certificate."""
    game = subject.patterns
    by_rank = ByRank(game.carrying.suits)
    guesses = guesses_in(certificate["by_order"], by_rank, game.guesses)

    def is_answered(cards: CardSet, sight: Value, right: tuple[Value, ...]) -> bool:
        """Say whether the magician gives one of the right answers."""
        return any(by_rank.template_of(laid_on((sight, each), cards)) in guesses for each in right)

    are_all_played = True
    for hand in game.hands_by_rank():
        context.tick("playing the templates", 0, 0)
        if by_rank.count_like(hand.cards, subject.deck):
            works = any(
                all(is_answered(hand.cards, *view) for view in views.items())
                for views in game.usable[hand.look].values()
            )
            complaint = f"no move of the situation {hand.template()!r:.200} is answered rightly"
            require(works, "wrong", complaint)
        else:
            are_all_played = False
    hands = subject.templates.count_situations(subject.deck)
    return subject.claim("possible", hands=hands, unbounded=are_all_played)


def guesses_in(rows: Json, by_rank: ByRank, most: int) -> set[tuple[Value, Value]]:
    """Read the answers to some templates of sights."""
    answers_to: dict[Value, tuple[Value, ...]] = {}
    for row in as_list(rows):
        sight = from_json(only(row, "sight answers")["sight"], by_rank.suits)
        answers = from_json(as_list(row["answers"]), by_rank.suits)
        is_new = sight == by_rank.template_of(sight) and sight not in answers_to
        require(is_new, "claim", "a row's sight is no template, or comes twice")
        require(len(answers) <= most, "guesses", "a sight gets more answers than allowed")
        in_sight = cards_in(answers) <= cards_in(sight)
        require(in_sight, "symmetry", "an answer has a card that its sight does not show")
        answers_to[sight] = answers
    return {(sight, answer) for sight, answers in answers_to.items() for answer in answers}
