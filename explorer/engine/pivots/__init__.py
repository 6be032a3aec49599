"""Pivots: the shapes of question that a model can ask."""

from explorer.engine.pivots.axis import Axis, Multiway
from explorer.engine.pivots.bit import Bit
from explorer.engine.pivots.kernel import Kernel
from explorer.engine.pivots.oblique import Oblique
from explorer.engine.pivots.pivot import Pivot
from explorer.engine.pivots.rotation import Rotation

PIVOTS: dict[str, type[Pivot]] = {
    "axis": Axis,
    "multiway": Multiway,
    "oblique": Oblique,
    "rotation": Rotation,
    "kernel": Kernel,
    "bit": Bit,
}
