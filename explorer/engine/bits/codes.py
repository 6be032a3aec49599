"""Three ways to spell a bucket's number in bits. Each returns a table: buckets × bits."""

import numpy as np

from explorer.engine.arrays import Array
from explorer.engine.options import Option


def binary(buckets: int) -> Array:
    """19 is 10011. The top bit is "at least the median"; lower bits are stripes."""
    return _digits(np.arange(buckets))


def gray(buckets: int) -> Array:
    """19 is 11010. Neighbours differ in one bit, so the lower bits have half as many stripes."""
    k = np.arange(buckets)
    return _digits(k ^ (k >> 1))


def thermometer(buckets: int) -> Array:
    """3 of 8 is 1110000. There is a bit for each edge, and it is a plain threshold."""
    return (np.arange(buckets)[:, None] > np.arange(buckets - 1)).astype(np.uint8)


def _digits(numbers: Array) -> Array:
    places = np.arange((len(numbers) - 1).bit_length())[::-1]
    return (numbers[:, None] >> places & 1).astype(np.uint8)


CODES = {"binary": binary, "gray": gray, "thermometer": thermometer}
CODE = Option(
    "binary",
    "Code",
    "How a bucket's number is spelt. In Gray code, neighbours differ in one bit; "
    "a thermometer has a bit for each edge.",
    choices=tuple(CODES),
)
