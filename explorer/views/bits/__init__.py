"""The pictures of the Bits workspace: one part a file."""
