"""A row of bits is one binary number, with its first bit highest."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.arrays import Array
from explorer.engine.errors import InputError
from explorer.engine.options import Option

WIDTH = Option(0, "Width", "The bits in a row.", int, low=0, high=10**7)


def pack(bits: ArrayLike) -> Array:
    """Return an integer for each row: the smallest NumPy type that fits, or Python's own."""
    table = _as_array(bits)
    if table.ndim != 2 or not ((table == 0) | (table == 1)).all():
        raise InputError("pack needs a table of 0s and 1s, such as [[1, 0, 0, 1, 1]].")
    size = _bytes_for(table.shape[1])
    padded = np.zeros((len(table), 8 * size), dtype=np.uint8)
    padded[:, 8 * size - table.shape[1] :] = table
    octets = np.packbits(padded, axis=1)
    if size > 8:
        return np.array([int.from_bytes(row.tobytes()) for row in octets], dtype=object)
    return octets.view(f">u{size}")[:, 0].astype(f"u{size}")


def unpack(packed: ArrayLike, width: int) -> Array:
    """The reverse of `pack`, for rows of `width` bits."""
    numbers, width = _as_array(packed), int(WIDTH.check("width", width))
    whole = numbers.dtype.kind in "iu" or all(isinstance(n, Integral) for n in numbers.flat)
    if numbers.ndim != 1 or not whole or ((numbers < 0) | (numbers >= 2**width)).any():
        raise InputError(f"Rows of {width} bits are a list of whole numbers below 2^{width}.")
    size = _bytes_for(width)
    if size > 8:
        octets = np.frombuffer(b"".join(int(n).to_bytes(size) for n in numbers), dtype=np.uint8)
    else:
        octets = numbers.astype(f">u{size}").view(np.uint8)
    return np.unpackbits(octets.reshape(len(numbers), size), axis=1)[:, 8 * size - width :]


def _as_array(values: ArrayLike) -> Array:
    # Left to choose, NumPy would turn a list of large and small integers into floats.
    return values if isinstance(values, np.ndarray) else np.array(values, dtype=object)


def _bytes_for(width: int) -> int:
    return next((size for size in (1, 2, 4, 8) if width <= 8 * size), -(-width // 8))
