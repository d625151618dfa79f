"""The machine: time, memory, threads and child processes."""
