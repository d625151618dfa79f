"""Strategies under restrictions: finding one, counting them, and drawing several.

The restrictions are a cyclic symmetry, constraints (pins and forbidden rows), `--near` and
`--balanced`. A strategy is a matching, and the first two only change the graph that is matched.
So `solve`, `count` and `alternatives` all build their graph in the same steps:

    space       the graph of a trick, and what each of its edges means
    quotient    the same, with the situations and the displays merged into orbits under shifts
    pins        reads the constraints that the user typed
    pinned      applies them to either kind of space

`solve` hands that graph to an engine. Its table of methods leads to `cyclic` or `constrained`.

    cyclic      under a symmetry, with or without constraints
    constrained with no symmetry. It calls on `nearest` for `--near`, and on `balance` and
                `balance_cpsat` for `--balanced`. `cheapest` is the flow that those two share
    conflict    cuts down constraints that cannot all hold
    duals       prices, from which the checker confirms a conflict or the fewest changes

Any other game is listed, and a pin just strikes out some of its moves.

    game_pins     reads the constraints, and marks the moves that they allow
    pinned_games  hands what is left to the general methods, or to a cheapest flow for `--near`

`count` and `alternatives` ask `family` for what they need, whatever the game.

    pools         a matching, row by row. A trick's come from its space, and a game's from `choices`
    choices       the options of each row of a listed game
    counting      counts the tables of some pools, and draws them uniformly
    drawing       walks among them, and lists them all
    backtracking  counts the tables of a game that is no matching
    enumeration   lists those
    reshuffling   draws the tables of a trick that is too large for a walk
    relabellings  tells which tables differ only by a relabelling

No search here checks its own tables. Each goes to the judge, with the claim that it meets the
restrictions.
"""
