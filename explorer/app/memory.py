"""Handing memory back to the system when visitors leave, which does not happen by itself."""

import ctypes
import gc
import platform
from collections.abc import Callable

M_ARENA_MAX = -8  # from glibc's malloc.h


def tidier(visitors: Callable[[], int]) -> Callable[[], None]:
    """Return a function to call now and then. Call this one before any thread starts."""
    glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
    if glibc:
        # Each request has a thread, and glibc would give each thread a heap of its own, whose free
        # end it never hands back on demand. Only one thread computes at a time, so one heap does.
        glibc.mallopt(M_ARENA_MAX, 1)
    present = 0

    def tidy() -> None:
        nonlocal present
        before, present = present, visitors()
        if present < before:
            gc.collect()
            if glibc:
                glibc.malloc_trim(0)

    return tidy
