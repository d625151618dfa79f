"""Reading and writing strategies, certificates and sweeps. docs/formats.md defines the files.

- `tables` reads and writes a trick's table, through `csv_table`, `json_table` or `compact` (.npz).
- `game_strategies` writes any other strategy. The checker's own reader opens it.
- `documents` and `headers` handle the JSON that says what a file is.
- `sweep_folder` and `sweep_records` hold a sweep.
- `notation` and `typed_cards` read cards as people type them.
- `joining` makes one file of the checker's modules.
- `disk` writes each file whole or not at all, and `outputs` says which may be replaced.
"""
