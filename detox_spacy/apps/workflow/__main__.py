import sys

import typer

from . import evaluation, project, release, spans, taggers, textcat

app = typer.Typer(
    help="The steps of project.yml that spaCy has no command for.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (project, spans, taggers, textcat, release, evaluation):
    app.add_typer(commands.app)

if __name__ == "__main__":
    try:
        app()
    except (ValueError, OSError, ModuleNotFoundError) as error:
        sys.exit(f"Error: {error}")
