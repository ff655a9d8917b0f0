"""How a command prints, and how it ends."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace a file that this command did not write.")
]
# Windows has no SIGHUP.
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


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


def _stop(number: int, _: Any) -> None:
    """End as an error does, so that drafts are removed. A second signal must not cut that short."""
    for each in _STOP_SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    sys.exit(128 + number)


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise OSError(error.errno, error.strerror, "standard output") from error


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def _print_ending(message: str, error: BaseException) -> None:
    print_notice(" ".join([message, *getattr(error, "__notes__", ())]))


@contextmanager
def ending_cleanly() -> Iterator[None]:
    """Turn each way that a command can stop into a status, with no traceback."""
    # Under nohup, SIGHUP stays ignored.
    previous = {number: signal.getsignal(number) for number in _STOP_SIGNALS}
    for number in (number for number in previous if previous[number] != signal.SIG_IGN):
        signal.signal(number, _stop)
    try:
        try:
            yield
        finally:
            _flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit(Status.CLOSED_PIPE) from None
    except KeyboardInterrupt as error:
        _print_ending("Interrupted.", error)
        raise typer.Exit(Status.INTERRUPTED) from None
    except (ValueError, OSError, OverflowError, ModuleNotFoundError) as error:
        _print_ending(f"Error: {_describe(error)}", error)
        raise typer.Exit(Status.ERROR) from None
    except typer.Exit:
        raise
    # Python's own status for a crash is 1, which here means "toxic".
    except Exception as error:  # noqa: BLE001
        _print_ending(f"Error: {type(error).__name__}: {error}", error)
        raise typer.Exit(Status.ERROR) from None
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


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
