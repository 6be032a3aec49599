"""Users' rows in: columns, target and weights."""
