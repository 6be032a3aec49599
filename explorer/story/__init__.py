"""Steps into regions, curves, layouts and sentences, with no drawing library."""
