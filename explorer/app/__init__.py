"""The served app: one page, and a workspace a file."""

from explorer.app.server import serve

__all__ = ["serve"]
