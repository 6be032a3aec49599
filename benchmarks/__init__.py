"""Timings, with peers in the same run. `python -m benchmarks` runs them all."""
