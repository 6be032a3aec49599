"""Quantile bits: a number becomes its bucket, a bucket a few bits, and a row one integer."""
