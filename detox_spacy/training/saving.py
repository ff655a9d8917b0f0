"""Writing a pipeline folder so that a failed step leaves the old one as it was."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.util import load_config


def _pipeline_entries(folder: Path) -> set[str]:
    """The names that spaCy wrote in this folder, if it holds a pipeline."""
    try:
        components = load_config(folder / "config.cfg")["nlp"]["pipeline"]
    except (OSError, ValueError, KeyError):
        return set()
    return {"config.cfg", "meta.json", "tokenizer", "vocab", *components}


def check_replaceable(output: Path, keeping: Iterable[Path] = ()) -> None:
    if Path.cwd().is_relative_to(output.resolve()):
        raise ValueError(f"Writing {output} would replace the current folder. Name a new one.")
    if (output / "__init__.py").exists():
        raise ValueError(f"{output} is a Python package. Only the ship step writes to one.")
    present = {path.name for path in output.iterdir()} if output.exists() else set()
    if others := sorted(present - _pipeline_entries(output)):
        raise ValueError(
            f"{output} holds files that are not a pipeline's, such as {others[0]}. "
            "Name another folder."
        )
    for path in keeping:
        if path.exists() and path.resolve().is_relative_to(output.resolve()):
            raise ValueError(f"Writing {output} would replace {path}. Name another folder.")


@contextmanager
def replacing_pipeline(output: Path) -> Iterator[Path]:
    """Yield a draft path, which takes the place of `output` if the block ends without an error."""
    check_replaceable(output)
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=output.parent) as folder:
        draft = Path(folder) / "pipeline"
        yield draft
        if output.exists():
            shutil.rmtree(output)
        draft.rename(output)
