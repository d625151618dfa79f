"""The commands that find strategies, refutations and limits."""
