"""`practice`: write one page with a crib and a drill.

The page's script knows no strategy. Hands are dealt and played here, and the page gets each deal
with its right answers and its working. The template, style and script are in `page/`.
"""

import json
from html import escape
from importlib.resources import files
from itertools import islice
from pathlib import Path
from random import Random
from string import Template

from synth.errors import SynthError, TooLargeError
from synth.files.disk import PathLike, check_writable, write_text
from synth.files.documents import Json
from synth.files.notation import Notation
from synth.files.sources import Source, TrickOptions, load
from synth.hands import Answer, Display, Situation, as_order, display_of
from synth.model.strategy import Strategy
from synth.results import Conversion
from synth.runtime.watch import Progress, Watch
from synth.strategies.cards import Conventions
from synth.trick import Trick

MOST_HANDS = 5000
MOST_CARDS = 10**4
MOST_DISPLAYS = 10**6
MOST_COPIES = 10**6
MOST_READINGS = 5040
"""A pile can be read in every order. The drill takes its sights from so many of them."""
MOST_LISTED = 230
"""The rows of a table that fit on one sheet."""


def practice(
    strategy: Source,
    output: PathLike,
    trick: TrickOptions = None,
    *,
    hands: int = 200,
    conventions: Conventions | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Conversion:
    """Write a page that works offline: a crib, and a drill for either role on so many dealt hands."""
    path = Path(output)
    if path.suffix.lower() not in (".html", ".htm"):
        raise SynthError(f"{path}: the page's name must end in .html")
    if not 1 <= hands <= MOST_HANDS:
        raise SynthError(f"--hands must be from 1 to {MOST_HANDS:,}, not {hands}")
    check_writable(path)
    player = load(strategy, trick, conventions=conventions, progress=progress)
    game = player.trick
    if game is None or player.partial:
        raise SynthError("practice takes a whole strategy for a trick, and no other game")
    if game.faces > MOST_CARDS:
        raise TooLargeError(f"too large: a page takes at most {MOST_CARDS:,} cards")
    conventions = (conventions or Conventions()).or_naming(player.naming)
    notation = Notation.of(game, conventions, named=bool(conventions.names(game.deck)))
    deals = _deals(player, game, notation, hands, Random(seed), Watch(None, progress))
    name = Path(strategy).name if isinstance(strategy, str | Path) else "A strategy"
    page = Template(_part_of_page("html")).substitute(
        css=_part_of_page("css"),
        js=_part_of_page("js"),
        title=escape(f"{name}: {game}"),
        crib=_crib_html(*_crib(player, game, notation)),
        data=_data(game, notation, deals),
    )
    write_text(path, page)
    return Conversion(command="practice", trick=game, seed=seed, output=path)


def _part_of_page(suffix: str) -> str:
    return files("synth.learning").joinpath("page", f"practice.{suffix}").read_text("utf-8")


def _data(trick: Trick, notation: Notation, deals: list[Json]) -> str:
    """Return what the script reads, as JSON in which no text can close its element."""
    data = {
        "cards": list(map(notation.card, range(trick.faces))),
        "places": trick.places,
        "hidden": trick.hidden,
        "rotations": trick.rotations,
        "secret": trick.secret,
        "faceDown": trick.face_down or trick.places > trick.shown,
        "deals": deals,
    }
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _deals(
    player: Strategy, trick: Trick, notation: Notation, count: int, random: Random, watch: Watch
) -> list[Json]:
    deals = []
    displays = 0
    for done in range(count):
        watch.tick("dealing", done, count)
        deal = _deal(player, trick, notation, random)
        deals.append(deal)
        displays += len(deal["right"])
        if displays > MOST_DISPLAYS:
            raise TooLargeError(
                f"too large: {done + 1} hands have {displays:,} right displays; give fewer --hands"
            )
    return deals


def _deal(player: Strategy, trick: Trick, notation: Notation, random: Random) -> Json:
    """Deal a random situation, and play both parts on it."""
    counts = [min(trick.copies_of(card), MOST_COPIES) for card in range(trick.faces)]
    drawn = random.sample(range(trick.faces), trick.hand, counts=counts)
    hand = tuple(sorted(drawn))
    pick = random.choice(list(trick.splits(Situation(hand)))) if trick.chooser == "audience" else ()
    situation = Situation(hand, pick, random.randrange(trick.secret))
    row = player.row_for(situation)
    display = Display(row.show, row.turns)
    answer = Answer(row.hide, row.secret)
    # The magician may meet it from any side, and after any heckler.
    sight = random.choice(trick.sights(situation, as_order(display)))
    sight = random.choice(list(islice(trick.arrangement.group(sight), MOST_READINGS)))
    seen = display_of(sight, trick.rotations)
    answers = player.guesses(seen)
    if answer not in answers and not trick.face_down:
        raise SynthError(
            f"this strategy fails on the hand {notation.cards(hand)}: see `synth verify`"
        )
    return {
        "hand": drawn,
        "pick": pick,
        "secret": situation.secret,
        "display": as_order(display),
        "right": list(map(as_order, player.displays_for(situation))),
        "assistant": player.working(situation, notation.cards),
        "sight": sight,
        "answers": sorted(answers, key=lambda each: each != answer),  # The right one first.
        "magician": player.working(seen, notation.cards),
    }


def _crib(player: Strategy, trick: Trick, notation: Notation) -> tuple[list[str], list[str]]:
    """Return the crib's paragraphs, and the cells of the list that follows them."""
    paragraphs = player.crib(notation.cards)
    if not paragraphs:
        return _crib_of_table(player, trick, notation)
    if notation.named:
        cells = [f"{notation.card(card)} = {card}" for card in range(trick.faces)]
        return [*paragraphs, "The cards, lowest first, with their numbers:"], cells
    if notation.conventions.first_card:
        paragraphs.append("To count a card from 0, take 1 from the number on it.")
    return paragraphs, []


def _crib_of_table(
    player: Strategy, trick: Trick, notation: Notation
) -> tuple[list[str], list[str]]:
    situations = list(islice(trick.situations(), MOST_LISTED + 1)) if trick.faces < 100 else []
    if not 0 < len(situations) <= MOST_LISTED:
        return ["This strategy has no rule to remember. `synth rules` looks for one."], []
    cells = [
        f"{_as_typed(situation, trick, notation)}: {notation.cards(*player.encode(situation))}"
        for situation in situations
    ]
    return ["This strategy is a table. Each hand is followed by its display:"], cells


def _as_typed(situation: Situation, trick: Trick, notation: Notation) -> str:
    words = [notation.cards(situation.hand)]
    words += [f"pick={notation.card(card)}" for card in situation.pick]
    if trick.secret > 1:
        words.append(f"secret={situation.secret}")
    return " ".join(words)


def _crib_html(paragraphs: list[str], cells: list[str]) -> str:
    text = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    spans = " ".join(f"<span>{escape(cell)}</span>" for cell in cells)
    return f'{text}<p class="cells">{spans}</p>'
