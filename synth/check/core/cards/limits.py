"""The largest deck of a card game.

Theorem. Suppose that no move and no answer brings in a card. Then a strategy serves every smaller deck.

Proof. Keep the move of each situation that is left. It is still allowed, since it has only that
situation's cards. Its sights are among those that it had, and their right answers are still right.
"""

from synth.check.core.cards.orbits import SmallPack
from synth.reading import Json, number, only, require
from synth.rules.cards.definition import TemplateGame


def sides_of_limit(templates: TemplateGame, certificate: Json) -> list[Json]:
    """See that a limit follows from its two sides. Return those, which are yet to be checked.

    A bound of 0 says that no deck is known to work, or can. `unbounded` says that every deck works.
    """
    only(certificate, "game claim lower upper unbounded possible impossible")
    require(templates.shrinks(), "claim", "a strategy for this game need not serve a smaller deck")
    smallest = templates.smallest_deck()
    lower = number(certificate.get("lower", 0))
    decks = {}
    if lower:
        require(lower >= smallest, "claim", "no deck fits those bounds")
        decks["possible"] = lower
    if "upper" in certificate:
        upper = number(certificate["upper"])
        fits = upper >= max(lower, smallest) or upper == lower == 0
        require(fits, "claim", "no deck fits those bounds")
        decks["impossible"] = max(upper + 1, smallest)
    sides = certificate.keys() & {"possible", "impossible"}
    require(decks and decks.keys() == sides, "claim", "each bound needs its evidence")
    if "unbounded" in certificate:
        # On a deck that holds the small pack, such a magician is played in every orbit.
        commutes = sides == {"possible"} and "commuting" in certificate["possible"]
        proved = certificate["unbounded"] is True and commutes
        require(
            proved and lower >= SmallPack(templates).deck,
            "claim",
            "nothing shows that every deck works",
        )

    game = certificate["game"]
    require("deck" not in game["set"], "claim", "a limit is about no one deck")
    for claim, deck in decks.items():
        side = certificate[claim]
        expected = {"name": game["name"], "set": {"deck": deck, **game["set"]}}
        is_as_expected = side["game"] == expected and side["claim"] == claim
        require(is_as_expected, "claim", f"the {claim} side is about another game")
    return [certificate[claim] for claim in decks]
