"""Strategies that a person can learn. There are three commands, each in the file of its name.

`rules` lists the hiding rules that `search/hiding_rules/` finds, once the checker has proved them.

`practice` writes a page that drills any strategy, from the template and scripts in `page/`:

    trick_words      what the audience sees, with which a crib begins
    table_crib       the crib of a strategy that has no rule, and is looked up
    crib_html        any crib as HTML
    deals            the hands of the drill, with their answers and working

`identify` finds the construction and the conventions that a performer uses:

    performances     reads the lines that were played
    conventions      scores every construction under every convention
    telling_hand     the hand to ask for next, if several fit
"""
