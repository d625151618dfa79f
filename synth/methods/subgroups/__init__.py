"""Find a strategy for any game by searching under subgroups of its symmetries.

A magician whose guesses are kept by a group is described by a small game, on the group's orbits.
That game may have no strategy though the whole one has, so a failure says nothing, and another
subgroup is drawn. `drawing.py` draws them, `search.py` tries them, and `decide.py` turns the guesses
that are found into a strategy.
"""
