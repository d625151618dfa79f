from strategies.construction import *  # noqa: F403
