"""The file of a hiding rule for a card game."""

import json
from pathlib import Path

import msgspec

from synth.errors import SynthError
from synth.files.disk import write_text
from synth.files.documents import STRATEGY, Json, stamped
from synth.model.card_rule import CardRule, GameOrder
from synth.model.hiding_rules.text import HidingRuleText
from synth.reading import as_list, number, only, plain_errors
from synth.rules.cards.tokens import cards_in, number_of
from synth.rules.game import Game
from synth.rules.values import from_json


def read_card_rule(path: Path, header: Json, game: Game | None) -> CardRule:
    """Read a file whose header is in hand. Whether the rule is valid is not checked."""
    with plain_errors(path):
        only(header, "format version game suits hand rule words orders")
        hand = number(header["hand"], least=2)
        orders = [GameOrder(*order) for order in from_json(as_list(header["orders"]), 1)]
        if max(map(number_of, cards_in(tuple(orders))), default=0) >= hand - 1:
            raise SynthError(f"{path}: an order names a place that the shown cards do not have")
        text = msgspec.convert(header["rule"], HidingRuleText)
        suits = number(header["suits"], least=1)
        return CardRule(text, hand, orders, suits, {"game": header["game"]}, game)


def save_card_rule(path: Path, rule: CardRule) -> None:
    write_text(path, json.dumps(stamped(STRATEGY, rule.stated(), 2)) + "\n")
