from explorer.engine.measures import prior

__all__ = ["prior"]
