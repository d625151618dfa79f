"""Find a strategy for any game by searching under subgroups of its symmetries.

A magician whose guesses are kept by a group is described by a small game, on the group's orbits.
That game may have no strategy though the whole one has, so a failure says nothing, and another
subgroup is drawn.

`skeleton.py` strips a game to its logic, and merges orbits. `drawing.py` draws subgroups, and
`search.py` shares out the time among them. `walk` is the local search that it tries on each.
`declared.py` takes the one subgroup that a game declares, and `decide.py` turns guesses into evidence.
"""
