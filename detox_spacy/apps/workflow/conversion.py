"""The steps that turn tables into corpora."""

from pathlib import Path
from typing import Annotated

import typer
from wasabi import msg

from ...corpora import offensive, posts, splits, toxic_spans
from ...tables.label_names import LabelNames
from .options import Encoding, Labels, Output, Seed, write_corpora

app = typer.Typer()

Size = Annotated[int, typer.Option(min=0, help="The size of a stratified sample.")]


def _write_labelled(corpora: dict[str, list[offensive.LabelledPost]], output: Path) -> None:
    # Left from an earlier conversion, it would be scored as if it were held out from this one.
    (output / "official_test.spacy").unlink(missing_ok=True)
    write_corpora(corpora, output, "offensive", lambda post: post.offensive)


@app.command()
def convert(folder: Path, output: Output, seed: Seed = 0, divisions: bool | None = None) -> None:
    """Make the corpora from the Toxic Spans files in FOLDER: the paper's divisions, or the rest."""
    corpora = toxic_spans.build_corpora(folder, seed)
    wanted = {name: corpus for name, corpus in corpora.items() if divisions in (None, "/" in name)}
    write_corpora(wanted, output, "marked", lambda post: post.ranges)


@app.command()
def convert_table(
    table: Path,
    output: Output,
    text_column: str = "text",
    spans_column: str = "spans",
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
) -> None:
    """Split a CSV, TSV, JSON Lines or Parquet table into train, dev and test corpora."""
    read = posts.read_posts(
        table, text_column=text_column, spans_column=spans_column, encoding=encoding
    )
    corpora = splits.split_without_leaks(read, seed)._asdict()
    write_corpora(corpora, output, "marked", lambda post: post.ranges)


@app.command()
def convert_offendes(
    folder: Path,
    output: Output,
    sample: Size = 0,
    test_sample: Size = 0,
    held_out: Size = 0,
    seed: Seed = 0,
) -> None:
    """Split --sample posts of the OffendES training set in FOLDER, or all of them, 72:8:20.

    --held-out more of them join dev, and --test-sample official test posts make a corpus too.
    """
    train, test = (
        offensive.read_labelled(folder / name, names=LabelNames(), text_column="comment")
        for name in ("training_set.tsv", "test_set.tsv")
    )
    unseen = offensive.distinct(splits.without(train, test))
    drawn = offensive.stratified_sample(unseen, sample, seed)
    corpora = offensive.split_72_8_20(drawn, seed)._asdict()
    if held_out:
        corpora["dev"] += offensive.stratified_sample(splits.without(unseen, drawn), held_out, seed)
    if test_sample:
        corpora["official_test"] = offensive.stratified_sample(test, test_sample, seed)
    _write_labelled(corpora, output)


@app.command()
def convert_labelled(
    table: Path,
    output: Output,
    text_column: str = "text",
    label_column: str = "label",
    labels_file: Annotated[
        str, typer.Option(help="One label a line, in row order, as in OffendMEX's .sol files.")
    ] = "",
    offensive_labels: Labels = "",
    other_labels: Labels = "",
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
) -> None:
    """Split a table of posts labelled offensive or not 72:8:20."""
    read = offensive.read_labelled(
        table,
        names=LabelNames(offensive_labels, other_labels),
        text_column=text_column,
        label_column=label_column,
        labels_file=Path(labels_file) if labels_file else None,
        encoding=encoding,
    )
    kept = offensive.distinct(read)
    if len(kept) < len(read):
        msg.info(f"Left out {len(read) - len(kept):,} repeated posts")
    _write_labelled(offensive.split_72_8_20(kept, seed)._asdict(), output)
