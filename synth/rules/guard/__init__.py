"""Stand between the tool and a game's rules, which may be a user's code.

- `mistakes` words what is wrong with the rules, naming the line and the values.
- `loading` makes a game from what a user names, and `templates` asks a card game about its templates.
- `calls` calls one rule, within the limits on time and memory.
- `guarded` wraps a whole game, so that every call is made in that way.
- `giants` refuses a game that is too large to play. `trick_size` tells it how large a trick is.
"""

from synth.rules.game import MOST_VALUES
from synth.rules.guard.calls import (
    MOST_BYTES,
    ask,
    listed,
    playing_rules,
    renew_allowance,
    users_code,
)
from synth.rules.guard.giants import MOST_ENTRIES, SAMPLE_MARGIN, require_room
from synth.rules.guard.guarded import GuardedGame, situations_of
from synth.rules.guard.mistakes import mistake

__all__ = [
    "MOST_BYTES",
    "MOST_ENTRIES",
    "MOST_VALUES",
    "SAMPLE_MARGIN",
    "GuardedGame",
    "ask",
    "listed",
    "mistake",
    "playing_rules",
    "renew_allowance",
    "require_room",
    "situations_of",
    "users_code",
]
