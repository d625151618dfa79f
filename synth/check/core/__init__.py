"""The core of the checker. It alone defines what is valid, and needs only the standard library.

`proofs.py` has the table of the kinds of proof, and `evidence.py` is the way in.

`synth checker` joins these modules, and those of the rules that they use, into one file. So they
import one another only by `from synth.module import name`, and no two define the same name.
"""
