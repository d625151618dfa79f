"""Decide a trick under `--hide` from its places alone. `synth/check/core/tricks/runs.py` has the theorems."""

from dataclasses import dataclass, replace
from math import comb

from synth.model.boundary import last_that_works
from synth.model.certificate import Certificate, HallViolator, Keys
from synth.rules.about import about, situation_noun
from synth.rules.game import Game
from synth.rules.trick import Trick
from synth.search.bracket import Bracket
from synth.search.evidence import Certified
from synth.search.question import GRACE, Question
from synth.search.relabelling.certificates import PackingProof, packing_proofs
from synth.search.relabelling.decide import MOST_FLOWED
from synth.search.sizes import count_situations
from synth.words import plural


@dataclass(frozen=True, kw_only=True)
class EqualShares(Certificate):
    """Each situation is shared equally among the shown sets that it can leave."""

    places: list[int]
    packings: list[PackingProof] | None
    claim = "possible"

    def evidence(self) -> Keys:
        return {"places": self.places, "packings": self.packings}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        return [
            f"If each {situation_noun(game)} is shared equally among the shown sets that it can leave, "
            "none gets more than it can serve. That is a fractional matching, so a whole one exists."
        ]


@dataclass(frozen=True, kw_only=True)
class RunViolator(HallViolator):
    """The hands whose cards outside a run of places are the lowest and the highest of the deck."""

    places: list[int]
    held: tuple[int, int]
    packings: list[PackingProof] | None

    def evidence(self) -> Keys:
        return {"places": self.places, "violator": self.size(), "packings": self.packings}

    def _which(self) -> str:
        ends = zip(("lowest", "highest"), self.held, strict=True)
        held = " and ".join(f"the {end} {plural(count, 'card')}" for end, count in ends if count)
        return f"with {held} of the deck, the ".replace(" 1 card", " card")


def _run_of(trick: Trick) -> range:
    """The shortest run of places that holds all those which matter to a refutation."""
    places = trick.hideable[: trick.hidden] if trick.chooser == "audience" else trick.hideable
    return range(places[0], places[-1] + 1)


def _shares_fit(question: Question) -> bool:
    trick = question.trick
    options = 1 if trick.chooser == "audience" else comb(len(trick.hideable), trick.hidden)
    capacity = question.capacities.at_least((1,) * trick.shown)
    return trick.secret * comb(trick.faces - trick.shown, trick.hidden) <= options * capacity


def _crowd(question: Question) -> tuple[int, int]:
    """Count the situations that hold the outer cards of the deck, and the displays that they can use."""
    trick = question.trick
    run = len(_run_of(trick))
    inner_cards = trick.faces - (trick.hand - run)
    capacity = question.capacities.at_most((1,) * trick.shown)
    return trick.secret * comb(inner_cards, run), capacity * comb(inner_cards, run - trick.hidden)


def by_places(question: Question) -> Certified | None:
    """Apply either theorem. A small trick is left to `solve`'s engine, which tells how many are served."""
    trick = question.trick
    places = [place + 1 for place in trick.hideable]
    if not question.wants_strategy and _shares_fit(question):
        shares = EqualShares(
            about=about(trick), places=places, packings=packing_proofs(question.capacities)
        )
        return Certified(engine="orbits", certificate=shares)
    is_left_to_engine = question.partial or (
        question.wants_strategy and count_situations(trick) <= MOST_FLOWED
    )
    hands, displays = _crowd(question)
    run = _run_of(trick)
    if is_left_to_engine or hands <= displays or len(run) == trick.hand:
        return None
    violator = RunViolator(
        about=about(trick),
        hands=hands,
        displays=displays,
        places=places,
        held=(run.start, trick.hand - run.stop),
        packings=packing_proofs(question.capacities),
    )
    return Certified(engine="orbits", certificate=violator)


def narrow_by_places(bracket: Bracket) -> bool:
    """Certify a deck on each side. If the places are a run, the two meet."""
    # A packing may take long, so it is found before the time for the checks is added.
    bracket.question.capacities.at_least((1,) * bracket.question.trick.shown)
    question = replace(bracket.question, watch=bracket.question.watch.extended(GRACE))

    def has_room(deck: int) -> bool:
        hands, displays = _crowd(question.with_deck(deck))
        return hands <= displays

    no_deck = bracket.smallest_deck - 1
    upper = last_that_works(has_room, no_deck)
    lower = last_that_works(lambda deck: _shares_fit(question.with_deck(deck)), no_deck)
    for deck in (upper + 1, lower):
        if deck > no_deck and (evidence := by_places(question.with_deck(deck))):
            bracket.try_deck(question.with_deck(deck), evidence)
    return bracket.high == bracket.low + 1
