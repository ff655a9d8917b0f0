"""`detox-spans check`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table
from rich.text import Text

from .options import (
    Allow,
    Block,
    Effort,
    FailOnToxic,
    ForeignPosts,
    LanguageCode,
    PipelineNames,
    PolicyFile,
    Threshold,
    make_settings,
)
from .terminal import Status, ending_cleanly, make_console, print_line, print_notice

if TYPE_CHECKING:
    from ...results import Result

_COLOURS = {
    "insult": "dark_orange",
    "profanity": "yellow",
    "identity_attack": "magenta",
    "threat": "red",
}


def _read_standard_input(limit: int) -> str:
    # Four bytes to a character at most, so this is enough to know that there are too many.
    most = 4 * limit + 8
    if len(data := sys.stdin.buffer.read(most)) == most:
        raise ValueError(f"the post has more than {limit:,} characters, which is the limit.")
    text = data.decode("utf-8-sig", errors="surrogateescape")
    return text.removesuffix("\n").removesuffix("\r")


def _show(text: str, result: "Result") -> None:
    from ...results import split_at_spans
    from ...tables.escaping import escape_controls

    console, post = make_console(), Text()
    table = Table("Span", "Type", "Score", "Severity", box=None, pad_edge=False)
    for part, span in split_at_spans(text, result):
        shown = escape_controls(part.replace("\r\n", "\n"), keep="\n\t")
        if span is None:
            post.append(shown)
            continue
        style = f"bold {_COLOURS.get(span['label'], 'cyan')}"
        # The brackets show the span where colour cannot.
        post.append(f"[{shown}]", style)
        severity = "" if span["severity"] is None else f"{span['severity']:.2f}"
        table.add_row(Text(shown, style), span["label"], f"{span['score']:.2f}", severity)
    console.print(post, end="\n\n")
    if table.rows:
        console.print(table, "", sep="\n", soft_wrap=False)
    if scores := [f"{label} {score:.2f}" for label, score in result["scores"].items()]:
        console.print("Scores:", ", ".join(scores))
    if result["reasons"]:
        console.print("Reasons:", ", ".join(result["reasons"]))
    verdict = ("toxic", "bold red") if result["toxic"] else ("not toxic", "bold green")
    console.print(Text.assemble("Verdict: ", verdict))


def check(
    text: Annotated[
        str | None, typer.Argument(help="The post. Without it, standard input is the post.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    masked: Annotated[bool, typer.Option("--mask", help="Print the masked text only.")] = False,
    threshold: Threshold = None,
    allow: Allow = None,
    block: Block = None,
    fail_on_toxic: FailOnToxic = False,
    policy: PolicyFile = None,
    pipeline: PipelineNames = None,
    language: LanguageCode = None,
    foreign: ForeignPosts = None,
    effort: Effort = None,
) -> None:
    """Show the toxic spans and scores of one post."""
    with ending_cleanly():
        from ...moderator import Moderator
        from ...tables.escaping import escape_controls, to_json

        if text is None and sys.stdin.isatty():
            raise ValueError('Give a post: detox-spans check "TEXT", or pipe one in.')
        moderator = Moderator(
            **make_settings(policy, pipeline, threshold, allow, block, effort, foreign)
        )
        if text is None:
            text = _read_standard_input(moderator.max_length)
        if problem := moderator.find_problem(text):
            raise ValueError(problem)
        result = moderator(text, language=language)
        if as_json:
            print_line(to_json(result))
        if result["toxic"] is None:
            print_notice(f"Not judged: {result['error']}")
            raise typer.Exit(Status.ROWS_FAILED)
        if masked and not as_json:
            print_line(escape_controls(result["masked"].replace("\r\n", "\n"), keep="\n\t"))
        elif not as_json:
            _show(text, result)
    if fail_on_toxic and result["toxic"]:
        raise typer.Exit(Status.TOXIC)
