"""The stand-alone page: a whole step-through in one file, which needs no server."""

from explorer.views.saved import document as page

__all__ = ["page"]
