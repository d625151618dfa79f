"""The tables of face-down tricks.

groups        how the deck divides into spare cards and groups
displays      how the displays of some face-up cards are numbered
table         how a table is played, in either of the next two formats
layer_table   a table that lists every entry
affine_table  a table that lists orbits under the maps of `affine`, and computes its entries
"""
