"""Judging a model: on rows that it has not seen, by its mistakes, and by what it leans on."""
