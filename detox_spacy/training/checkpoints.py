"""`detox.Checkpoints.v1`: lets a stopped `spacy train` continue, by running it again.

spaCy's loop cannot start at a later step. So the finished steps are replayed: their batches are
drawn again and their scores reported again, but no model runs. The run then ends with the weights
that it would have had.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.util import registry
from thinc.api import Optimizer, get_current_ops, to_numpy
from thinc.compat import has_torch, torch

from ..formats import check_version
from ..tables.drafts import replacing
from .fingerprints import fingerprint

FORMAT_VERSION = 1
_FILE = "checkpoint.npz"
_MEANS = ("mom1", "mom2")


def _as_array(data: bytes) -> Any:
    return np.frombuffer(data, np.uint8)


def _torch_generators() -> list[Any]:
    gpus = torch.cuda.default_generators if has_torch else ()
    return [torch.default_generator, *gpus] if has_torch else []


class _Run:
    """Watches one run as its logger, which is the only part of it that sees the output folder."""

    def __init__(self, nlp: Any, stdout: IO, seconds: float) -> None:
        self.nlp, self.stdout, self.seconds = nlp, stdout, seconds
        self.pipes = {n: pipe for n, pipe in nlp.pipeline if isinstance(pipe, TrainablePipe)}
        config = nlp.config.interpolate()
        paths = (Path(path) for path in config["paths"].values() if isinstance(path, str) and path)
        self.inputs = fingerprint(config.to_str(), *filter(Path.exists, paths))
        self.path: Path | None = None
        self.step, self.resumes_at, self.saved_at = -1, 0, time.monotonic()
        # The scores and losses of each evaluation by its step, and the weights of the best.
        self.history: dict[int, Any] = {}
        self.best_step, self.best = 0, self._weights("best")
        # The loop shows its optimizer to the components alone.
        pipe: Any = next(pipe for pipe in self.pipes.values() if hasattr(pipe, "__dict__"))
        pipe.finish_update = partial(self._meet_optimizer, pipe)

    def _meet_optimizer(self, pipe: Any, optimizer: Optimizer) -> None:
        if optimizer.averages is not None:
            raise ValueError("detox.Checkpoints.v1 needs an optimizer with use_averages = false.")
        del pipe.finish_update
        self.optimizer = optimizer
        pipe.finish_update(optimizer)

    def _weights(self, kind: str) -> dict[str, Any]:
        return {f"{kind} {n}": _as_array(pipe.model.to_bytes()) for n, pipe in self.pipes.items()}

    def _load_weights(self, arrays: Any, kind: str) -> None:
        for name, pipe in self.pipes.items():
            pipe.model.from_bytes(arrays[f"{kind} {name}"].tobytes())

    def _optimizer_keys(self) -> list[tuple[int, str]]:
        """A key holds an id that lasts for one process, but their order is always the same."""
        keys = []
        for node in (node for pipe in self.pipes.values() for node in pipe.model.walk()):
            keys += [(node.id, name) for name in node.param_names]
            for shim in node.shims:
                keys += [(shim.id, name) for name, _ in shim._model.named_parameters()]
        return keys

    def log_step(self, info: dict[str, Any] | None) -> None:
        self.step += 1
        if self.step == 0 and info and "output_path" in info:
            self.path = Path(info["output_path"]).with_name(_FILE)
            self._start_replay(self.path)
        if self.path is None or self.step == 0 or self.step < self.resumes_at:
            return None
        if self.step == self.resumes_at:
            return self._end_replay(self.path)
        if info:
            self.history[self.step] = info["other_scores"], info["losses"]
            if info["score"] == max(info["checkpoints"])[0]:
                self.best_step, self.best = self.step, self._weights("best")
        if info or time.monotonic() - self.saved_at > self.seconds:
            self._save(self.path)
        return None

    def _save(self, path: Path) -> None:
        arrays, keys = self.best | self._weights("last"), self._optimizer_keys()
        for kind in _MEANS:
            means = getattr(self.optimizer, kind)
            arrays |= {f"{kind} {i}": to_numpy(means[k]) for i, k in enumerate(keys) if k in means}
        state = {
            "version": FORMAT_VERSION,
            "inputs": self.inputs,
            "steps": [self.step, self.best_step],
            "history": list(self.history.items()),
            "updates": [self.optimizer.nr_update[key] for key in keys],
            "numpy": np.random.get_state(),
            "torch": [generator.get_state().numpy() for generator in _torch_generators()],
        }
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(file, state=_as_array(srsly.msgpack_dumps(state)), **arrays)
        self.saved_at = time.monotonic()

    def _start_replay(self, path: Path) -> None:
        if not path.exists():
            return
        with np.load(path) as arrays:
            self.state: Any = srsly.msgpack_loads(arrays["state"].tobytes())
            check_version(self.state, FORMAT_VERSION, str(path))
            if self.state["inputs"] != self.inputs:
                self.stdout.write(f"Starting again: {path} has other settings or posts.\n")
                return
            self.best = {name: arrays[name] for name in self.best}
        self.resumes_at, self.best_step = self.state["steps"]
        self.history = dict(self.state["history"])
        self.stdout.write(f"Continuing after step {self.resumes_at:,}, from {path}\n")
        self.nlp.update, self.nlp.evaluate = self._replay_update, self._replay_evaluation

    def _replay_update(self, examples: Any, *, losses: Any = None, **settings: Any) -> None:
        if losses is not None and self.step + 1 in self.history:
            losses.update(self.history[self.step + 1][1])

    def _replay_evaluation(self, examples: Any) -> dict[str, Any]:
        # spaCy has deleted model-best, and writes it again after this step.
        if self.step + 1 == self.best_step:
            self._load_weights(self.best, "best")
        return self.history[self.step + 1][0]

    def _end_replay(self, path: Path) -> None:
        del self.nlp.update, self.nlp.evaluate
        with np.load(path) as arrays:
            self._load_weights(arrays, "last")
            for i, key in enumerate(self._optimizer_keys()):
                self.optimizer.nr_update[key] = self.state["updates"][i]
                for kind in (kind for kind in _MEANS if f"{kind} {i}" in arrays):
                    means = get_current_ops().asarray(arrays[f"{kind} {i}"])
                    getattr(self.optimizer, kind)[key] = means
        np.random.set_state(tuple(self.state["numpy"]))
        for generator, state in zip(_torch_generators(), self.state["torch"], strict=False):
            generator.set_state(torch.tensor(state))

    def finish(self) -> None:
        # spaCy also calls this as an error or Ctrl-C passes through the loop.
        if self.path and sys.exception() is None:
            self.path.unlink(missing_ok=True)


@registry.loggers("detox.Checkpoints.v1")
def make_checkpoints(*, minutes: float = 5.0) -> Callable:
    """Writes checkpoint.npz beside model-last, at each evaluation and after so many `minutes`."""

    def set_up(nlp: Language, stdout: IO = sys.stdout, stderr: IO = sys.stderr) -> Any:
        run = _Run(nlp, stdout, 60 * minutes)
        return run.log_step, run.finish

    return set_up
