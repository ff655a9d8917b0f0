import typer

from .adapt import adapt
from .check import check
from .evaluate import evaluate
from .scan import ScanCommand, scan
from .serve import serve

app = typer.Typer(
    help="Find the toxic words in posts.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(check)
app.command(cls=ScanCommand)(scan)
app.command()(evaluate)
app.command()(adapt)
app.command()(serve)

if __name__ == "__main__":
    app()
