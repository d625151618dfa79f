"""`practice`: one page with a crib and a drill. The page only shows what is dealt and worked out here."""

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

MOST_HANDS, MOST_CARDS, MOST_LISTED, MOST_DISPLAYS = 5000, 10**4, 230, 10**6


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
    if (path := Path(output)).suffix.lower() not in (".html", ".htm"):
        raise SynthError(f"{path}: the page's name must end in .html")
    if not 1 <= hands <= MOST_HANDS:
        raise SynthError(f"--hands must be from 1 to {MOST_HANDS:,}, not {hands}")
    check_writable(path)
    player, watch = (
        load(strategy, trick, conventions=conventions, progress=progress),
        Watch(None, progress),
    )
    if (game := player.trick) is None or player.partial:
        raise SynthError("practice takes a whole strategy for a trick, and no other game")
    if game.faces > MOST_CARDS:
        raise TooLargeError(f"too large: a page takes at most {MOST_CARDS:,} cards")
    conventions = (conventions or Conventions()).or_naming(player.naming)
    notation = Notation.of(game, conventions, named=bool(conventions.names(game.deck)))
    random, deals, displays = Random(seed), [], 0
    for done in range(hands):
        watch.tick("dealing", done, hands)
        deals.append(_deal(player, game, notation, random))
        if (displays := displays + len(deals[-1]["right"])) > MOST_DISPLAYS:
            raise TooLargeError(
                f"too large: {done + 1} hands have {displays:,} right displays; give fewer --hands"
            )
    data = {
        "cards": list(map(notation.card, range(game.faces))),
        "places": game.places,
        "hidden": game.hidden,
        "rotations": game.rotations,
        "secret": game.secret,
        "faceDown": game.face_down or game.places > game.shown,
        "deals": deals,
    }
    name = Path(strategy).name if isinstance(strategy, str | Path) else "A strategy"
    parts = {
        part: files("synth.learning").joinpath("page", f"practice.{part}").read_text("utf-8")
        for part in ("html", "css", "js")
    }
    page = Template(parts.pop("html")).substitute(
        parts,
        title=escape(f"{name}: {game}"),
        crib=_crib(player, game, notation),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
    write_text(path, page)
    return Conversion(command="practice", trick=game, seed=seed, output=path)


def _deal(player: Strategy, trick: Trick, notation: Notation, random: Random) -> Json:
    counts = [min(trick.copies_of(card), 10**6) for card in range(trick.faces)]
    drawn = random.sample(range(trick.faces), trick.hand, counts=counts)
    hand = tuple(sorted(drawn))
    pick = random.choice(list(trick.splits(Situation(hand)))) if trick.chooser == "audience" else ()
    situation = Situation(hand, pick, random.randrange(trick.secret))
    row = player.row_for(situation)
    display = Display(row.show, row.turns)
    answer = Answer(row.hide, row.secret)
    # The magician may meet it from any side, and after any heckler.
    sight = random.choice(trick.sights(situation, as_order(display)))
    sight = random.choice(list(islice(trick.arrangement.group(sight), 5040)))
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
        "answers": sorted(answers, key=lambda each: each != answer),
        "magician": player.working(seen, notation.cards),
    }


def _crib(player: Strategy, trick: Trick, notation: Notation) -> str:
    lines, cells = player.crib(notation.cards), []
    if lines and notation.named:
        lines.append("The cards, lowest first, with their numbers:")
        cells = [f"{notation.card(card)} = {card}" for card in range(trick.faces)]
    elif lines and notation.conventions.first_card:
        lines.append("To count a card from 0, take 1 from the number on it.")
    elif not lines:
        situations = list(islice(trick.situations(), MOST_LISTED + 1)) if trick.faces < 100 else []
        lines = ["This strategy has no rule to remember. `synth rules` looks for one."]
        if 0 < len(situations) <= MOST_LISTED:
            lines = ["This strategy is a table. Each hand is followed by its display:"]
            cells = [
                f"{_spelled(s, trick, notation)}: {notation.cards(*player.encode(s))}"
                for s in situations
            ]
    steps = "".join(f"<p>{escape(line)}</p>" for line in lines)
    return (
        f'{steps}<p class="cells">{" ".join(f"<span>{escape(cell)}</span>" for cell in cells)}</p>'
    )


def _spelled(situation: Situation, trick: Trick, notation: Notation) -> str:
    picks = "".join(f" pick={notation.card(card)}" for card in situation.pick)
    return (
        notation.cards(situation.hand) + picks + f" secret={situation.secret}" * (trick.secret > 1)
    )
