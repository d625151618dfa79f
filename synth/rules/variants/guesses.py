"""`--guesses G`: the magician may give G answers. Every Game has that number, so no rule is needed."""

from synth.rules.variants import Option

OPTIONS = [Option("guesses", 1, "Answers that the magician may give.", least=1)]
SHRINKS = True
