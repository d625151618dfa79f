"""Decide a CardGame from its templates. The files `by_*` hold the rows of the table of methods.

    by_flow       a flow between orbits, if the rules never compare cards:
                  `orbits`, `blocks` and `packings`
    by_counting   bounds on both sides at any deck size: `counting`, `shares` and `programmes`
    by_magician   a magician who serves every deck: `commuting` and `order_magician`
    by_matching   a real matching on one deck: `classes` merges the sights, and `spread` makes the graph

`study` keeps what holds at every deck size, `certificates` has the evidence, and `listing` writes a
deck out for the general methods.
"""
