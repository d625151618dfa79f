"""Sweeps: run a command over a grid of options, keep the evidence, and report on it.

A *cell* is one command with one choice of options, and its *record* is the result with the facts of the
run. A sweep's *folder* holds an index, the records, their evidence, two tables and any reports.
Nothing here reaches a verdict: `synth/check/core/sweeps/` rechecks a folder.

    spec, titles                   what is asked
    run, runners, cells            running the cells
    code, given                    the user's files and earlier evidence that a cell reads
    evidence, tables, ownership    what is stored, and what may be replaced
    report, for_referees           the reports, and the checker beside them
"""
