"""Writing a pipeline folder so that a failed step leaves the old one as it was."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


def check_replaceable(output: Path, keeping: Iterable[Path] = ()) -> None:
    if (output / "__init__.py").exists():
        raise ValueError(f"{output} is a Python package. Only the ship step writes to one.")
    if output.exists() and any(output.iterdir()) and not (output / "meta.json").exists():
        raise ValueError(f"{output} holds files that are not a pipeline. Name another folder.")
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
