from strategies.end_picking import *  # noqa: F403
