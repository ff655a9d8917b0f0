"""`detox-spans scan`."""

import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from ..workers import run_here, share_cores, start_workers
from .options import (
    Allow,
    Block,
    Effort,
    Encoding,
    FailOnToxic,
    ForeignPosts,
    Format,
    LanguageCode,
    PipelineNames,
    PolicyFile,
    TextColumn,
    Threshold,
    WorkerCount,
    make_settings,
)
from .terminal import Overwrite, Status, ending_cleanly, make_progress, print_notice

if TYPE_CHECKING:
    from ...tables.sources import Coverage
    from ..scanning.progress import Progress
    from ..scanning.summary import Summary

_RAY_ADDRESS = re.compile(r"auto|local|ray://.+|[^/\\]+:\d+")

Detail = Annotated[str | None, typer.Option(help="For the page, if its name is unusual.")]


class ScanCommand(TyperCommand):
    """Lets --ray stand without its value, which Typer cannot declare."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        completed = [
            "--ray=local" if arg == "--ray" and not _RAY_ADDRESS.fullmatch(following) else arg
            for arg, following in zip(args, [*args[1:], ""], strict=False)
        ]
        return super().parse_args(ctx, completed)


def _print_start(saved: "Progress", n_rows: int) -> None:
    if saved.n_saved:
        print_notice(f"Continuing after row {saved.n_saved:,} of {n_rows:,}.")
    elif saved.is_stale:
        print_notice("The input, pipeline or policy has changed, so the scan starts again.")


def _print_summary(summary: "Summary", seconds: float) -> None:
    types = ", ".join(f"{count:,} {label}" for label, count in summary.span_types.most_common())
    print_notice(
        f"Scanned {summary.rows:,} rows in {seconds:.1f} s: {summary.toxic:,} toxic, "
        f"{summary.failed:,} not scored." + (f" Spans: {types}." if types else "")
    )
    for error in summary.first_errors:
        print_notice(f"  {error}")
    if summary.failed > len(summary.first_errors):
        print_notice("  The output's error field has the rest.")


def _print_coverage(coverage: "Sequence[Coverage]") -> None:
    for own in coverage:
        if unread := own.unread | own.other_columns:
            print_notice(f"{own.source.file} has text that was not scored:")
            for path, example in unread.items():
                print_notice(f"  {path:.200}, such as {example!r}")
        elif not own.n_rows:
            print_notice(f"{own.source.file} has no posts.")
    if any(own.unread or own.other_columns for own in coverage):
        print_notice("To choose what is scored, name each field with --text-column.")


def scan(
    files: Annotated[
        list[Path],
        typer.Argument(help="Tables or JSON exports, packed or not; - for standard input."),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .jsonl, .csv, .tsv or .parquet file to write."),
    ] = None,
    report: Annotated[Path | None, typer.Option(help="An HTML page to write, for review.")] = None,
    overwrite: Overwrite = False,
    report_posts: Annotated[
        int, typer.Option(min=1, help="The most flagged posts on it.")
    ] = 10_000,
    text_column: TextColumn = None,
    id_column: Detail = None,
    author_column: Detail = None,
    time_column: Detail = None,
    link_column: Detail = None,
    format: Format = None,
    encoding: Encoding = "utf-8",
    threshold: Threshold = None,
    allow: Allow = None,
    block: Block = None,
    fail_on_toxic: FailOnToxic = False,
    policy: PolicyFile = None,
    pipeline: PipelineNames = None,
    language: LanguageCode = None,
    foreign: ForeignPosts = None,
    effort: Effort = None,
    workers: WorkerCount = 1,
    ray: Annotated[
        str | None,
        typer.Option(metavar="[ADDRESS]", help="Scan on Ray: a new local cluster, or this one."),
    ] = None,
) -> None:
    """Add scores, spans and masked text to each row of FILES. By default, print JSON Lines."""
    with ending_cleanly(), ExitStack() as stack:
        from ...moderator import Moderator
        from ...tables import drafts, sources, writing
        from ..review.queues import Review
        from ..scanning import cluster, progress, records
        from ..scanning.summary import Summary
        from ..scanning.targets import Targets

        if output and output.suffix.lower() not in writing.SUFFIXES:
            raise ValueError(f"--output must end in one of {', '.join(writing.SUFFIXES)}.")
        if ray and workers > 1:
            raise ValueError("Ray starts workers of its own. Give either --ray or --workers.")
        protected = [*files, *(allow or ()), *(block or ()), *filter(None, [policy])]
        targets = Targets(output, report, protected, overwrite=overwrite)
        settings = make_settings(policy, pipeline, threshold, allow, block, effort, foreign)
        moderator = Moderator(**settings)
        if language is not None and not moderator.reads(language):
            raise ValueError(
                f"--language is '{language}', but the pipelines read only "
                f"{', '.join(moderator.languages)}. Name one for it with --pipeline."
            )
        details = {
            "id": id_column,
            "author": author_column,
            "time": time_column,
            "link": link_column,
        }
        named = {kind: column for kind, column in details.items() if column}
        inputs = stack.enter_context(
            sources.open_sources(files, text_column or (), encoding, format)
        )
        start = time.perf_counter()
        survey = sources.survey(inputs, list(named.values()))
        layout = records.Layout(survey, moderator.labels, flat=writing.is_flat(output))
        if layout.prefix:
            print_notice(
                f"The added fields start with {layout.prefix}, as the input has their names."
            )

        summary, review = Summary(), Review(report_posts, moderator.threshold, named)
        # A bar would be drawn over rows that go to the same terminal.
        show_progress = output or not sys.stdout.isatty()
        with ExitStack() as running:

            def score(rest: Sequence[sources.Source]) -> Iterator[records.Scanned]:
                if ray:
                    connection = running.enter_context(cluster.connected(ray))
                    return cluster.scan_on_ray(connection, rest, settings, language)
                run = run_here(moderator)
                if workers > 1:
                    load = partial(Moderator, **settings, threads=share_cores(workers))
                    run = running.enter_context(start_workers(load, workers))
                return records.scan_locally(rest, run, language, workers)

            if targets.paths:
                identity = progress.identify_scan(inputs, settings, language)
                saved = running.enter_context(
                    progress.keeping_progress(targets.paths[0], identity, overwrite=overwrite)
                )
                _print_start(saved, survey.n_rows)
                for target in targets.paths:
                    drafts.remove_drafts(target)
            page = running.enter_context(drafts.replacing(report)) if report else None
            write = running.enter_context(writing.open_output(output, layout.columns))
            rows = saved.resume(inputs, score) if targets.paths else score(inputs)
            if show_progress:
                bar = running.enter_context(make_progress())
                rows = iter(bar.track(rows, survey.n_rows, description="Scanning"))
            for scanned in rows:
                write(layout.record(scanned))
                summary.add(scanned)
                if report:
                    review.add(scanned)
            # Before the output is in place, so that a failure leaves neither file.
            if report and page:
                title = Path(str(inputs[0].file)).name if len(files) == 1 else f"{len(files)} files"
                with drafts.naming(report):
                    review.write(page, report, summary, title)
            targets.check()
        _print_summary(summary, time.perf_counter() - start)
        _print_coverage(survey.coverage)
    # To name the columns is to choose to leave the rest.
    if summary.failed or (not text_column and any(own.unread for own in survey.coverage)):
        raise typer.Exit(Status.ROWS_FAILED)
    if fail_on_toxic and summary.toxic:
        raise typer.Exit(Status.TOXIC)
