from strategies.arithmetic import *  # noqa: F403
