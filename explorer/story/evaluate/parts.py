"""The four parts, by their name in a link and on the command line."""

from explorer.engine.options import Option
from explorer.story.evaluate.case import Judgement
from explorer.story.evaluate.complexity import Complexity
from explorer.story.evaluate.features import Features
from explorer.story.evaluate.mistakes import Mistakes
from explorer.story.evaluate.variance import BiasAndVariance

PARTS: dict[str, type[Judgement]] = {
    "complexity": Complexity,
    "variance": BiasAndVariance,
    "mistakes": Mistakes,
    "features": Features,
}
TITLES = {
    "complexity": "How complex?",
    "variance": "Bias and variance",
    "mistakes": "Which mistakes?",
    "features": "Which features?",
}
PART = Option("complexity", "Part", "Which question to ask of the model.", choices=tuple(PARTS))
