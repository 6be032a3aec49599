"""Bokeh figures, and the player that replays a run in the browser."""
