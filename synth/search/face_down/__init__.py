"""Tricks in which the assistant may lay cards face down. docs/face-down.md has the mathematics.

One display now serves many hands, so such a trick is a covering and no matching, and has methods
of its own. Throughout, n is the size of a hand, and c(j) is the number of cards that the displays
of j given face-up cards can name.

Start from the three files that `synth/search/table.py` calls:

    floors            decks that work with no search
    decide            one deck: upper bounds, then a search, or SAT if it is small
    climb             the limit: the same, deck after deck

What they return is either one of the `certificates`, or a table of `synth/model/face_down/`.

The upper bounds:

    counting          by the inequalities of Moon and Moser, and of Razborov
    squares           by a sum of squares over the `patterns` on a few cards
    covering          by SAT, which also finds the smallest strategies

The searches, one for each format:

    layer_search      fills `layers`, annealed by `layer_kernels`
    affine_search     picks orbits by `hitting` and prices them, on `affine_orbits` and its
                      `affine_kernels`. `affine_settings` chooses the maps and the effort

The records cite their seeds, so a change to a search must keep the order of its random draws.
"""
