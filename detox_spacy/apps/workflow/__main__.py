import typer

from . import conversion, evaluation, experiments, project, spans
from .options import run_steps

app = typer.Typer(
    help="The steps of project.yml that spaCy has no command for.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (project, conversion, spans, evaluation, experiments):
    app.add_typer(commands.app)

if __name__ == "__main__":
    run_steps(app)
