"""The array machinery by which many nodes, of many members, are treated in one call."""
