"""The algorithms. They use NumPy and the standard library, and nothing else."""
