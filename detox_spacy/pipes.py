"""How the components that learn something save it."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, ClassVar, Self

from spacy.pipeline import Pipe, TrainablePipe
from spacy.vocab import Vocab
from thinc.api import Model

from .formats import check_version


class VersionedPipe(TrainablePipe):
    """Keeps its format's version, and what it learned outside the model, in `cfg`.

    Loading overwrites `cfg`, so settings that the config may override are attributes instead.
    """

    format_version: ClassVar[int]

    def __init__(self, vocab: Vocab, model: Model, name: str) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {"version": self.format_version}
        self.scorer: Callable | None = None

    def restore(self) -> None:
        """Rebuild whatever is derived from `cfg`."""

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._load(super().from_bytes, bytes_data, exclude)

    def from_disk(self, path: Any, *, exclude: Iterable[str] = ()) -> Self:
        return self._load(super().from_disk, path, exclude)

    def _load(self, read: Callable, source: Any, exclude: Iterable[str]) -> Self:
        try:
            read(source, exclude=exclude)
        finally:
            # cfg is read first, and a newer format explains any failure after it.
            check_version(self.cfg, self.format_version, f"The saved '{self.name}'")
        self.restore()
        return self


class FittedPipe(Pipe):
    """A component whose fitted attributes, those in `stored`, are saved as one JSON file."""

    format_version: ClassVar[int]
    stored: ClassVar[tuple[str, ...]]
    name: str

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        fitted = {name: getattr(self, name) for name in self.stored}
        # srsly would round the weights.
        return json.dumps({"version": self.format_version, **fitted}, indent=2).encode()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """What an earlier format lacks keeps its default."""
        fitted = json.loads(bytes_data)
        check_version(fitted, self.format_version, f"The saved '{self.name}'")
        vars(self).update({name: fitted[name] for name in self.stored if name in fitted})
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        (Path(path) / "weights.json").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes((Path(path) / "weights.json").read_bytes())
