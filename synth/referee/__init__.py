"""The one file that `synth checker` hands to a referee. It imports nothing of this package."""
