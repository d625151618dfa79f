"""The checker for referees: one module for each kind of proof, on the standard library alone.

`synth checker` joins these modules into one file. So they import only the standard library and one
another, the latter by `from synth.referee.module import name`, and no two define the same name.
"""
