"""Sweeps: run a command over a grid of options, keep the evidence, report on it and recheck it.

A *cell* is one command with one choice of options, and its *record* is the result with the facts of
the run. A sweep's *folder* holds an index, the records, their evidence, two tables and any reports.

    spec, records, folder, tables     what is asked, and how it is stored
    run, runners, cells, evidence     running the cells
    findings, plots, report           the reports
    verify, rebuild, decisions        rechecking a folder
"""
