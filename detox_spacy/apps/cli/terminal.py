"""How a command prints, and how it ends."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


class Status(IntEnum):
    TOXIC = 1
    ERROR = 2
    ROWS_FAILED = 3
    INTERRUPTED = 130
    CLOSED_PIPE = 141


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def make_console(*, stderr: bool = False) -> Console:
    """It reads no markup or emoji codes in what it prints, since that may be a user's text."""
    return _Console(
        stderr=stderr,
        color_system=None if os.environ.get("NO_COLOR") else "auto",
        markup=False,
        emoji=False,
        highlight=False,
        soft_wrap=True,
    )


def print_notice(message: str) -> None:
    from ...tables.escaping import escape_controls

    make_console(stderr=True).print(escape_controls(message, keep="\n"))


def print_line(line: str) -> None:
    """For output that a program reads: UTF-8 whatever the locale."""
    sys.stdout.buffer.write(f"{line}\n".encode())


@contextmanager
def ending_cleanly() -> Iterator[None]:
    """Turn each way that a command can stop into a status, with no traceback."""
    # So that a terminated scan also removes its draft.
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit(Status.CLOSED_PIPE) from None
    except KeyboardInterrupt:
        print_notice("Interrupted.")
        raise typer.Exit(Status.INTERRUPTED) from None
    except (ValueError, OSError, OverflowError, ModuleNotFoundError) as error:
        print_notice(f"Error: {error}")
        raise typer.Exit(Status.ERROR) from None
    except typer.Exit:
        raise
    # Python's own status for a crash is 1, which here means "toxic".
    except Exception as error:  # noqa: BLE001
        print_notice(f"Error: {type(error).__name__}: {error}")
        raise typer.Exit(Status.ERROR) from None
    finally:
        signal.signal(signal.SIGTERM, previous)


def make_progress() -> Progress:
    console = make_console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
