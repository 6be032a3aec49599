"""The score of every candidate cut, laid along the plane's margins on the plane's own axes."""

MARGIN = 0.2  # a margin's depth, as a share of the plane's side
