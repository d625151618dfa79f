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

`count` and `alternatives` go through the graph row by row, and `pools` lists it for them.

    counting    the dynamic programme of `count`
    family      chooses where the tables of `alternatives` come from: `counting`, `drawing`,
                `enumeration` or an engine

No search here checks its own tables. Each goes to the judge, with the claim that it meets the
restrictions.
"""
