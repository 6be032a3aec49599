"""The pictures of a run on a stream."""
