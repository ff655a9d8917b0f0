"""A Thinc layer that runs windows through an exported graph with ONNX Runtime."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn, cast

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from thinc.api import Model, Shim
from thinc.types import Floats2d

from ..arrays import Floats
from ..formats import check_version
from ..labels import BALANCED, EFFORTS
from ..scores import check_fraction
from .screening import ScreenSession, StoredScreen
from .sessions import open_session, run_all
from .windows import Window
from .wordpieces import Wordpieces

FORMAT_VERSION = 2


def check_effort(effort: str) -> None:
    if effort not in EFFORTS:
        raise ValueError(f"effort must be one of {', '.join(EFFORTS)}, not {effort!r}.")


class OnnxShim(Shim):
    """Holds the reader's graph and its tokenizer, and a screen if there is one.

    Each call runs one window on one thread. Dynamic quantisation takes its scale from the whole
    input, so in a padded batch a post's score would depend on its neighbours.
    """

    def __init__(
        self, *, window: int, threads: int, effort: str = BALANCED, screen_weight: float = 0.0
    ) -> None:
        super().__init__(None)
        self.window = window
        self.threads = threads
        self.effort = effort
        self.screen_weight = screen_weight
        self.screen: ScreenSession | None = None
        self._stored: dict[str, Any] = {}
        self._wordpieces: Wordpieces | None = None
        self._input_names: list[str] = []

    def load(
        self, *, graph: bytes, tokenizer: str, max_window: int, screen: StoredScreen | None = None
    ) -> None:
        if self.window > max_window:
            raise ValueError(
                f"window is {self.window}, but the model was exported for at most {max_window} "
                "wordpieces. Lower window in the model's config."
            )
        self._model = open_session(graph)
        self._input_names = [node.name for node in self._model.get_inputs()]
        self._wordpieces = Wordpieces(tokenizer)
        self._stored = {
            "graph": graph,
            "tokenizer": tokenizer,
            "max_window": max_window,
            "screen": screen,
        }
        self.screen = ScreenSession(screen) if screen else None

    @property
    def wordpieces(self) -> Wordpieces:
        if self._wordpieces is None:
            raise ValueError(
                "The ONNX model has no weights. Load an exported pipeline, or take its tagger "
                "with source=."
            )
        return self._wordpieces

    @property
    def graph(self) -> bytes:
        return self._stored["graph"]

    @property
    def stored_screen(self) -> StoredScreen | None:
        return self._stored["screen"]

    def run(self, windows: Sequence[Window]) -> Floats:
        return np.concatenate(run_all(self._run_window, windows, self.threads))

    def _run_window(self, window: Window) -> Floats:
        inputs = {name: np.array([getattr(window, name)], np.int64) for name in self._input_names}
        return self._model.run(None, inputs)[0][0, window.owned]

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps({"version": FORMAT_VERSION, "weights": self._stored})

    def from_bytes(self, data: bytes) -> "OnnxShim":
        message: Any = srsly.msgpack_loads(data)
        check_version(message, FORMAT_VERSION, "The ONNX model")
        if message["weights"]:
            self.load(**message["weights"])
        return self

    def to_device(self, device_type: str, device_id: int) -> None:
        """The session stays on the CPU, whatever the rest of the pipeline runs on."""

    def __getstate__(self) -> dict[str, Any]:
        # Sessions do not pickle.
        return {**self.__dict__, "_model": None, "_wordpieces": None, "screen": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if self._stored:
            self.load(**self._stored)


def build_encoder(
    *, window: int, threads: int, effort: str = BALANCED, screen_weight: float = 0.0
) -> Model[Sequence[Window], Floats2d]:
    """The layer's output has one row for each owned position of each window."""
    if threads < 0:
        raise ValueError(f"threads must be 0 (one per core) or more, not {threads}.")
    check_effort(effort)
    check_fraction("screen_weight", screen_weight)
    return Model(
        "detox_onnx_encoder",
        _forward,
        shims=[
            OnnxShim(window=window, threads=threads, effort=effort, screen_weight=screen_weight)
        ],
        attrs={"get_wordpieces": _get_wordpieces},
    )


def get_shim(encoder: Model) -> OnnxShim:
    return cast(OnnxShim, encoder.shims[0])


def set_threads(nlp: Language, threads: int) -> None:
    for shim in find_shims(nlp):
        shim.threads = threads


def set_effort(nlp: Language, effort: str) -> None:
    check_effort(effort)
    for shim in find_shims(nlp):
        shim.effort = effort


def find_shims(nlp: Language) -> Iterator[OnnxShim]:
    """Those of every exported model of a loaded pipeline."""
    models = (pipe.model for _, pipe in nlp.pipeline if isinstance(pipe, TrainablePipe))
    shims = (shim for model in models for layer in model.walk() for shim in layer.shims)
    return (shim for shim in shims if isinstance(shim, OnnxShim))


def _get_wordpieces(encoder: Model) -> Wordpieces:
    return get_shim(encoder).wordpieces


def _forward(encoder: Model, windows: Sequence[Window], is_train: bool) -> tuple[Any, Callable]:
    rows: Any = get_shim(encoder).run(windows)
    return encoder.ops.asarray2f(rows), refuse_backprop


def refuse_backprop(d_rows: Floats2d) -> NoReturn:
    raise ValueError(
        "An ONNX model only predicts. List its component under [training] frozen_components, "
        "or train a detox.TransformerTagger.v1 with this pipeline as its start_from."
    )
