"""spaCy components that find the toxic words in a post.

spaCy finds the components through entry points. The names exported here are the public ones; every
other module is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .apps.scanning.batches import BatchAnalyzer as BatchAnalyzer
    from .moderator import Moderator as Moderator
    from .scores import ScoredRanges as ScoredRanges
    from .spans.calibration import Calibrator as Calibrator
    from .spans.decoders import Decoder as Decoder
    from .spans.losses import Loss as Loss
    from .spans.masking import mask as mask
    from .spans.rules import EnsembleRule as EnsembleRule
    from .text.cleaning import Cleaner as Cleaner
    from .text.view import View as View
    from .textcat.combiners import Combiner as Combiner
    from .textcat.sentences import SentenceBuilder as SentenceBuilder

# Imported on first use: spaCy takes seconds to import, and `detox-spans --help` must not wait.
_MODULES = {
    "BatchAnalyzer": ".apps.scanning.batches",
    "Calibrator": ".spans.calibration",
    "Cleaner": ".text.cleaning",
    "Combiner": ".textcat.combiners",
    "Decoder": ".spans.decoders",
    "EnsembleRule": ".spans.rules",
    "Loss": ".spans.losses",
    "Moderator": ".moderator",
    "ScoredRanges": ".scores",
    "SentenceBuilder": ".textcat.sentences",
    "View": ".text.view",
    "mask": ".spans.masking",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
