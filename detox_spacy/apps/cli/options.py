"""The options that the commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

Pipeline = Annotated[
    str | None,
    typer.Option(
        help="An installed pipeline, or a saved one's folder.", show_default="detox_spans"
    ),
]
PipelineNames = Annotated[
    list[str] | None,
    typer.Option(
        help="An installed pipeline, or a saved one's folder. Repeat it for each language.",
        show_default="detox_spans",
    ),
]
PolicyFile = Annotated[
    Path | None, typer.Option(help="A policy.toml. The other options override its settings.")
]
Threshold = Annotated[
    float | None,
    typer.Option(min=0, max=1, help="The lowest score that counts, for a span or the post."),
]
Effort = Annotated[
    str | None,
    typer.Option(
        help="fast (the screen alone), balanced, or full (the reader on every post).",
        show_default="the pipeline's",
    ),
]
ForeignPosts = Annotated[
    str | None,
    typer.Option(
        help="For a post in a language that no pipeline reads: unjudged, flag or pass.",
        show_default="unjudged",
    ),
]
LanguageCode = Annotated[
    str | None,
    typer.Option(help="The language of every post, such as es.", show_default="detected"),
]
Allow = Annotated[
    list[Path] | None, typer.Option(help="A file of words or phrases, one a line, never to mark.")
]
Block = Annotated[
    list[Path] | None, typer.Option(help="A file of words or phrases, one a line, always to mark.")
]
WorkerCount = Annotated[
    int, typer.Option(min=1, help="Processes that judge posts at once, each with its own pipeline.")
]
Encoding = Annotated[str, typer.Option(help="The file's encoding, such as cp1252 or utf-16.")]
TextColumn = Annotated[
    list[str] | None,
    typer.Option(help="The column of posts, or a path like snippet.text. Repeat it to join some."),
]
Format = Annotated[
    str | None, typer.Option(help="csv, tsv, json, jsonl, txt, xlsx or parquet, whatever the name.")
]
LabelColumn = Annotated[str, typer.Option(help="The column of labels.")]
ToxicLabels = Annotated[
    str, typer.Option(help="The labels of toxic posts, if not 1, yes, toxic and the like.")
]
OtherLabels = Annotated[str, typer.Option(help="The labels of the other posts.")]
FailOnToxic = Annotated[
    bool, typer.Option("--fail-on-toxic", help="Exit with status 1 if a post is toxic.")
]


def _read_entries(paths: list[Path]) -> list[str]:
    entries = []
    for path in paths:
        try:
            entries += path.read_text(encoding="utf-8-sig").splitlines()
        except UnicodeError as error:
            raise ValueError(f"{path} is not UTF-8 text. Save word lists as UTF-8.") from error
    return list(filter(None, map(str.strip, entries)))


def make_settings(
    policy: Path | None,
    pipeline: str | list[str] | None,
    threshold: float | None,
    allow: list[Path] | None,
    block: list[Path] | None,
    effort: str | None = None,
    foreign: str | None = None,
) -> dict[str, Any]:
    """The arguments of a Moderator."""
    from ...policy.files import gather_settings

    allowed, blocked = (_read_entries(paths) if paths else None for paths in (allow, block))
    return gather_settings(
        policy,
        threshold,
        pipeline=pipeline or None,
        allow=allowed,
        block=blocked,
        effort=effort,
        foreign=foreign,
    )
