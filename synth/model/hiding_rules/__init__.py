"""Hiding rules: strategies that compute which place to hide, and so need no table.

text        the families, and what a rule's file states
arithmetic  from a situation to the number that is passed, and back
blocks      the same for many hands at once
words       the same in words, for `--explain`
crib        all that two people need to perform it
rule        the strategy, which lays that number out as an order
"""
