"""spaCy components that find the toxic words in a post.

spaCy finds the components through entry points. The names exported here are `mask`, and those for
code that extends the components; every other module is internal.
"""

from .scores import ScoredRanges
from .spans.calibration import Calibrator
from .spans.decoders import Decoder
from .spans.losses import Loss
from .spans.masking import mask
from .spans.rules import EnsembleRule
from .text.cleaning import Cleaner
from .text.view import View
from .textcat.combiners import Combiner
from .textcat.sentences import SentenceBuilder

__all__ = [
    "Calibrator",
    "Cleaner",
    "Combiner",
    "Decoder",
    "EnsembleRule",
    "Loss",
    "ScoredRanges",
    "SentenceBuilder",
    "View",
    "mask",
]
