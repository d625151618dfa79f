"""`practice`: write one page with a crib and a drill.

The page's script knows no strategy. Hands are dealt and played in `deals`, and the page gets each
deal with its right answers and its working. The template, style and scripts are in `page/`.
"""

import json
import shlex
from html import escape
from importlib.resources import files
from pathlib import Path
from random import Random
from string import Template

from synth.commands.results import Conversion
from synth.commands.sources.resolve import Source, TrickOptions, load
from synth.errors import SynthError, TooLargeError
from synth.files.disk import PathLike, write_text
from synth.files.documents import Json
from synth.files.notation import Notation
from synth.files.outputs import require_output
from synth.learning.crib_html import crib_html
from synth.learning.deals import Dealer
from synth.learning.rows_of_cards import RowsOfCards
from synth.learning.table_crib import Lookup
from synth.model.strategy import GameStrategy
from synth.model.trick_words import caution
from synth.rules.about import GameName, describe_game
from synth.rules.trick import Trick
from synth.runtime.watch import Progress, Watch
from synth.strategies.cards import Conventions

MOST_HANDS = 5000
MOST_CARDS = 10**4
SCRIPTS = ("cards.js", "notation.js", "assistant.js", "magician.js", "drill.js")
"""They are joined into one script, and so share their names."""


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
    require_output(path, strategy, trick)
    player = load(strategy, trick, conventions=conventions, progress=progress)
    stated = None
    if isinstance(player, GameStrategy) and not player.trick:
        stated = player.about["game"]
        player = RowsOfCards(player)
    game = player.trick
    if game is None or player.partial:
        raise SynthError("practice takes a whole strategy, and not a partial one")
    if game.faces > MOST_CARDS:
        raise TooLargeError(f"too large: a page takes at most {MOST_CARDS:,} cards")
    conventions = (conventions or Conventions()).or_naming(player.naming)
    notation = Notation.of(game, conventions, named=bool(conventions.names(game.deck)))
    dealer = Dealer(player, game, notation, Random(seed))
    deals = dealer.deals(hands, Watch(None, progress))
    crib = player.crib_sections(notation.cards)
    notes: list[str] = []
    if crib is None:
        _, example = dealer.draw()
        lookup = Lookup(player, game, notation, _options_of(stated) if stated else "")
        crib = lookup.crib(example)
        notes = [] if crib.tables else [lookup.too_long]
    name = Path(strategy).name if isinstance(strategy, str | Path) else "A strategy"
    page = Template(_part_of_page("practice.html")).substitute(
        style=_part_of_page("practice.css"),
        script="\n".join(map(_part_of_page, SCRIPTS)),
        title=escape(f"{name}: {describe_game(stated, game.hand) if stated else game}"),
        crib=crib_html(crib),
        data=_data(game, notation, deals),
    )
    write_text(path, page)
    return Conversion(
        command="practice",
        trick=None if stated else game,
        game=stated,
        seed=seed,
        output=path,
        explanation=notes,
    )


def _options_of(game: GameName) -> str:
    module, colon, kind = game["name"].rpartition(":")
    settings = [f"--set={name}={value}" for name, value in game["set"].items() if name != "deck"]
    return shlex.join(["--game", f"{module}.py:{kind}" if colon else kind, *settings])


def _part_of_page(name: str) -> str:
    return files("synth.learning").joinpath("page", name).read_text("utf-8")


def _data(trick: Trick, notation: Notation, deals: list[Json]) -> str:
    """Return what the script reads, as JSON in which no text can close its element."""
    faces = range(trick.faces)
    data = {
        "cards": list(map(notation.card, faces)),
        "named": notation.named,
        "firstCard": notation.conventions.first_card,
        "joker": trick.deck if trick.jokers else None,
        "places": trick.places,
        "hidden": trick.hidden,
        "mostHidden": [min(trick.copies_of(card), trick.hidden) for card in faces],
        "rotations": trick.rotations,
        "secret": trick.secret,
        "faceDown": trick.face_down or trick.places > trick.shown,
        "caution": caution(trick),
        "deals": deals,
    }
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
