from pathlib import Path

import typer
from wasabi import msg

from . import shelving

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def claim(workflow: str, kind: shelving.Kind, package: str = "") -> None:
    """Give WORKFLOW the output paths that it shares, and set another workflow's files aside."""
    if shelf := shelving.claim(Path(), workflow, kind, package):
        msg.info(f"Moved another workflow's files to {shelf}. Run it again to bring them back.")


@app.command()
def make_demo(output: Path) -> None:
    """Make a copy of this project that trains a tiny encoder on the sample posts."""
    # This imports spaCy, for which `claim` should not wait.
    from .demo import make_project

    try:
        make_project(Path(), output)
    except ValueError as error:
        msg.fail(str(error), exits=1)
    msg.good(f"Made the demo project in {output}")


app()
