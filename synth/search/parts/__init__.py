"""Refute any game by bounding its parts. `synth/check/core/games/parts.py` has the theorems.

`splitting.py` takes the game apart, and sorts the parts into kinds. `problems.py` states each kind
as a covering or a packing problem, and `tree.py` bounds it by a tree of cases. `search.py` chooses
the bounds that would refute the game, `certificates.py` writes the proof, and `explanation.py` puts
it into words.

`packing.py` bounds one packing problem from both sides, with `tree.py` and `symmetric_packings.py`.
"""
