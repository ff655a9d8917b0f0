"""What the trainable components share."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar, Self

from spacy.pipeline import TrainablePipe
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
