"""Writing a pipeline folder so that it is always whole, and other files in it are left alone."""

import os
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.util import load_config

_CONFIG = "config.cfg"
_DRAFT = ".draft-"
_STOP_SIGNALS = {"SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"}


def pipeline_entries(folder: Path) -> set[str]:
    """The names that spaCy writes for the pipeline in this folder, if it holds one."""
    try:
        config = load_config(folder / _CONFIG)
        factories = {n: config["components"][n].get("factory") for n in config["nlp"]["pipeline"]}
    except (OSError, ValueError, KeyError):
        return set()
    components = (f"{n}.json" if kind == "sentencizer" else n for n, kind in factories.items())
    return {_CONFIG, "meta.json", "tokenizer", "vocab", *components}


def holds_files(folder: Path) -> bool:
    return folder.is_dir() and any(folder.iterdir())


def check_replaceable(output: Path, *, overwrite: bool = False) -> None:
    """`overwrite` allows a folder that has files and no pipeline."""
    if Path.cwd().is_relative_to(output.resolve()):
        raise ValueError(f"Writing {output} would replace the current folder. Name a new one.")
    if (output / "__init__.py").exists():
        raise ValueError(f"{output} is a Python package. Only the ship step writes to one.")
    if holds_files(output) and not (overwrite or pipeline_entries(output)):
        raise ValueError(f"{output} holds files and is not a pipeline. Name another folder.")
    nearest = next(path for path in (output, *output.parents) if path.exists())
    if not nearest.is_dir():
        raise ValueError(f"Cannot write {output}: {nearest} is a file. Name another folder.")
    if not os.access(nearest, os.W_OK):
        raise ValueError(f"Cannot write {output}: the folder {nearest} is read-only.")


@contextmanager
def _postponing_signals() -> Iterator[None]:
    """A mask would not do, since any other thread could still take the signal."""
    received: list[int] = []
    # Only the main thread can set a handler.
    names = _STOP_SIGNALS if threading.current_thread() is threading.main_thread() else set()
    try:
        with ExitStack() as restoring:
            for number in signal.Signals:
                if number.name in names:
                    handler = signal.signal(number, lambda caught, _: received.append(caught))
                    restoring.callback(signal.signal, number, handler or signal.SIG_DFL)
            yield
    finally:
        for caught in received:
            signal.raise_signal(caught)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _move_over(source: Path, target: Path) -> None:
    """Renames file over file, so that none is ever missing. The config comes last."""
    if source.is_dir() and target.is_dir() and not target.is_symlink():
        for path in sorted(source.iterdir(), key=lambda path: path.name == _CONFIG):
            _move_over(path, target / path.name)
        return
    if source.is_dir() or target.is_dir():
        _remove(target)
    source.replace(target)


def _install(draft: Path, output: Path) -> None:
    present = {path.name for path in output.glob("*")}
    old, new = present & pipeline_entries(output), {path.name for path in draft.iterdir()}
    if taken := sorted((present - old) & new):
        raise ValueError(
            f"Writing {output} would replace {output / taken[0]}, which is not a pipeline's. "
            "Name another folder."
        )
    with _postponing_signals():
        _move_over(draft, output.resolve())
        for name in old - new:
            _remove(output / name)


@contextmanager
def replacing_pipeline(output: Path, *, overwrite: bool = False) -> Iterator[Path]:
    """Yield a draft path, whose pipeline replaces `output`'s if the block ends without an error."""
    check_replaceable(output, overwrite=overwrite)
    # A rename cannot leave its file system, and `output` may be a mount or a link.
    home = output.resolve() if output.exists() else output.resolve().parent
    try:
        home.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=_DRAFT, dir=home) as folder:
            yield Path(folder, "pipeline")
            _install(Path(folder, "pipeline"), output)
    except OSError as error:
        # A full disk names no file, and the draft's name would mean nothing to the user.
        if error.strerror and (error.filename is None or _DRAFT in str(error.filename)):
            raise OSError(f"Cannot write {output}: {error.strerror}.") from error
        raise
