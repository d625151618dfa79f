"""A user's strategy for a trick that has an encoder and no decoder.

It is valid if some magician answers it. So its displays are written out as a table, whose magician
follows from its rows, and the checker names any two hands that collide.
"""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from synth.check.core.tricks.rules import TrickRules
from synth.check.fast.rows import RowChecker
from synth.check.forms import Rows
from synth.check.live.plays import all_situations
from synth.check.live.procedures import MOST_PLAYED, TRIED_FIRST
from synth.commands.checking import check_strategy
from synth.commands.sources.mappings import for_game
from synth.commands.sources.user_strategy import Encoder, UserStrategy
from synth.errors import TooLargeError
from synth.files.tables import tabulate
from synth.model.ranking import Array
from synth.model.strategy import Strategy
from synth.rules.guard import situations_of
from synth.rules.support import MATCHING
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.search.sizes import count_situations
from synth.words import spell


def strategy_of_code(source: Any, trick: Trick, watch: Watch, lenient: bool) -> Strategy:
    """Load a user's code for a trick. If it has no decoder, derive one."""
    code = UserStrategy(source, trick)
    if code.has_decoder:
        return code
    situations = count_situations(trick)
    if situations > MOST_PLAYED:
        raise TooLargeError(
            f"too large: {code.name} has no decode, so all {spell(situations)} hands would have to be "
            f"listed, and the most is {MOST_PLAYED:,}"
        )
    if not trick.is_within(MATCHING):
        orders = {each: code.move_in(each) for each in situations_of(trick, watch)}
        return for_game(orders, trick, False, lenient)
    blocks = _encoded(code.encoder, situations, watch)
    first = next(blocks)
    if not lenient:
        few = tabulate(RowChecker(trick, "row", lenient), [first])
        few.partial = True
        check_strategy(few, watch)
    return tabulate(RowChecker(trick, "row", lenient), chain([first], blocks))


def _encoded(encoder: Encoder, total: int, watch: Watch) -> Iterator[Rows]:
    """Yield all the rows, in blocks of which the first is small."""
    blocks = all_situations(TrickRules(encoder.trick.to_dict()))
    first = next(blocks)
    done = 0
    for situations in chain(np.split(first, [TRIED_FIRST], axis=1), blocks):
        watch.tick("running encode", done, total)
        done += situations.shape[1]
        if situations.size:
            yield _rows(encoder.trick, situations, encoder(situations))


def _rows(trick: Trick, situations: Array, laid: Array) -> Rows:
    """Each row hides the audience's pick, or else the cards that it does not show."""
    hand = situations[: trick.hand]
    show, turns = np.split(laid, [trick.places])
    is_shown = np.zeros(hand.shape, bool)
    for card in show:
        fits = (hand == card) & ~is_shown
        is_shown |= fits & (fits.cumsum(axis=0) == 1)  # Of equal cards, only one is shown.
    unshown_first = is_shown.argsort(axis=0, kind="stable")
    hide = np.take_along_axis(hand, unshown_first[: trick.hidden], axis=0)
    if trick.chooser == "audience":
        hide = situations[trick.hand : trick.hand + trick.hidden]
    count = hand.shape[1]
    secret = situations[-1] if trick.secret > 1 else np.zeros(count, int)
    turns = turns if len(turns) else np.zeros_like(show)
    return Rows(hand, show, hide, turns, secret, np.ones(count, bool))
