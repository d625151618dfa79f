from strategies.cards import *  # noqa: F403
