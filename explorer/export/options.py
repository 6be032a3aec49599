"""What can be asked of an export. Keywords, flags and the app's menu all derive from it."""

from dataclasses import dataclass
from typing import Any, Self

from explorer.engine.configured import Configured
from explorer.engine.errors import InputError
from explorer.engine.model import ORDER
from explorer.engine.options import declared, setting
from explorer.engine.wording import listed

FORMATS = {
    "svg": "SVG picture",
    "png": "PNG picture",
    "pdf": "PDF picture",
    "gif": "Animated GIF",
    "dot": "Graphviz source",
    "mmd": "Mermaid source",
    "txt": "Rules as text",
    "py": "Python function",
    "html": "Stand-alone page",
}
PICTURES = ("svg", "png", "pdf")
CHARTS = ("errors", "importance", "race")  # `charts` draws them


@dataclass(repr=False, eq=False, kw_only=True)
class Settings(Configured):
    member: int | None = setting(
        None,
        "Member",
        "One member of a forest, counting from 0. By default, all of them.",
        int,
        low=0,
        optional=True,
    )
    step: int | str | None = setting(
        None,
        "Step",
        "The model, or the chosen member, as it stood after so many steps. By default, finished. "
        "all gives a PDF a page for each step.",
        int,
        low=0,
        choices=("all",),
        optional=True,
    )
    order: str = declared(ORDER)
    picture: str = setting(
        "auto",
        "Picture",
        "The questions as a diagram, the predictions over the plane of two features, both on a "
        "slide, or a chart. auto is the diagram, and both for a GIF or for all the steps.",
        choices=("auto", "diagram", "plane", "both", *CHARTS),
    )
    x: str | None = setting(None, "Across", "The plane's horizontal feature.", optional=True)
    y: str | None = setting(
        None, "Up", "The plane's vertical feature, or a numeric target.", optional=True
    )
    direction: str = setting(
        "down", "Direction", "Top-down, or left to right.", choices=("down", "right")
    )
    levels: int | str = setting(
        "auto",
        "Levels",
        "How many levels of questions to show; what lies below is marked as cut off. "
        "auto keeps a picture readable, and leaves rules whole.",
        int,
        low=1,
        choices=("auto", "all"),
    )
    histograms: bool | None = setting(
        None,
        "Histograms",
        "Show each question's rows along its feature, with the cut. By default, in small diagrams.",
        bool,
        optional=True,
    )
    row: int | None = setting(
        None,
        "Light a row",
        "Light the path of this training row, counting from 0.",
        int,
        low=0,
        optional=True,
    )
    theme: str = setting(
        "light",
        "Theme",
        "Each is on opaque paper. print has black text, and no tinted fills.",
        choices=("light", "dark", "print"),
    )
    title: str | None = setting(
        None, "Title", "The heading. By default, the kind of model and its data.", optional=True
    )
    dpi: int | None = setting(
        None,
        "Resolution",
        "A PNG's pixels per inch. By default 216, and down to 72 if it is large; a GIF has 96.",
        int,
        low=36,
        high=1200,
        optional=True,
    )
    seconds: float = setting(
        2.5, "Seconds a step", "How long a GIF shows each step.", float, low=0.05, high=60
    )

    values: Any = None  # a row of the user's own, given as `row`
    test: Any = None  # held-out rows, whose error a stand-alone page shows
    stream: Any = None  # the stream that a stream's tree learnt, for its stand-alone page
    parts: int | None = None  # the most members or rounds to draw, in a notebook
    slides: bool = False  # a page for each step, as far as `step`
    brief: bool = False  # whether cards leave the sums to a slide's sentence
    pixels: int = 100_000_000  # the most in a PNG

    @property
    def moment(self) -> int | None:
        """The one step that is asked for, if any."""
        return None if isinstance(self.step, str) else self.step

    @property
    def paged(self) -> bool:
        return self.slides or self.step == "all"

    @classmethod
    def of(cls, given: dict[str, Any]) -> Self:
        for name in given:
            if name not in (*cls.options(), "test", "stream"):
                raise InputError(
                    f"An export has no option {name!r}. It has {listed(cls.options())}."
                )
        if hasattr(row := given.get("row"), "__len__") and not isinstance(row, str):
            given = given | {"row": None, "values": row}
        return cls(**given)


OPTIONS = Settings.options()
