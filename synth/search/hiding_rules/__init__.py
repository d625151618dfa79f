"""The search for hiding rules.

loads      the shown sets on which a proposal fails
synthesis  CP-SAT proposes, and learns from those sets, on one deck
search     the largest deck for each family
"""
