"""A run on a stream, recorded for replay."""
