"""A copy of the project in which `spacy project run all` needs no network.

The sample posts are written out in the layout of the real data, so every step runs unchanged.
"""

import csv
import shutil
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import pooch
import srsly

from detox_spacy.corpora.offensive import read_labelled
from detox_spacy.corpora.posts import Post, read_posts
from detox_spacy.tables.label_names import LabelNames

from .tiny_encoder import save_tiny_encoder

_TITLE = "detox-spans demo"
_VARIABLES = {
    "data_dir": "data",
    "encoder": "encoder",
    "steps": 100,
    "eval_frequency": 50,
    "learn_rate": 0.003,
    "name": "demo",
    # Random word embeddings have to be learned.
    "overrides": "--components.detox_tagger.model.freeze_embeddings false",
}
_PLAN = {
    "epochs": 20,
    "overrides": {
        "paths.encoder": "encoder",
        "components.detox_aux_textcat.model.freeze_embeddings": False,
        "training.optimizer.learn_rate.initial_rate": 0.003,
    },
}


def make_project(project: Path, output: Path) -> None:
    _clear(output)
    settings: Any = srsly.read_yaml(project / "project.yml")
    settings["title"] = _TITLE
    settings["vars"].update(_VARIABLES)
    # Written first, since it marks the folder as one that a later run may replace.
    srsly.write_yaml(output / "project.yml", settings)

    posts = read_posts(project / "examples" / "sample_posts.csv")
    write_toxic_spans(posts, output / "data" / "toxic_spans")
    spanish = read_labelled(project / "examples" / "sample_posts_es.csv", names=LabelNames())
    rows = [(post.text, "OFP" if post.offensive else "NO") for post in spanish]
    for name, part in (("training_set", rows[20:]), ("test_set", rows[:20])):
        write_table(output / "data" / "offendes" / f"{name}.tsv", ["comment", "label"], part)
    # Two posts in a row are a post that no corpus has.
    pool = [(f"{first.text} {second.text}",) for first, second in pairwise(posts[3::5])]
    write_table(output / "data" / "civil_comments" / "test_toxic.csv", ["comment_text"], pool)
    for asset in settings["assets"]:
        path = output / "data" / Path(asset["dest"]).relative_to("assets")
        asset["checksum"] = pooch.file_hash(path, "md5")
    srsly.write_yaml(output / "project.yml", settings)

    shutil.copytree(project / "configs", output / "configs")
    plan_path = output / settings["vars"]["plan"]
    plan: Any = srsly.read_yaml(plan_path)
    srsly.write_yaml(plan_path, {**plan, **_PLAN})
    save_tiny_encoder([*(post.text for post in posts), *dict(rows)], output / "encoder")


def _clear(output: Path) -> None:
    if output.exists() and any(output.iterdir()):
        marker = output / "project.yml"
        if not marker.exists() or _TITLE not in marker.read_text(encoding="utf-8"):
            raise ValueError(f"{output} holds files that are not a demo project. Move them away.")
        shutil.rmtree(output)
    output.mkdir(parents=True, exist_ok=True)


def write_table(path: Path, header: list[str], rows: Iterable[Sequence[Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        dialect = "excel-tab" if path.suffix == ".tsv" else "excel"
        csv.writer(file, dialect).writerows([header, *rows])


def write_toxic_spans(posts: list[Post], folder: Path) -> None:
    train = [post for i, post in enumerate(posts) if i % 10 > 2]
    for name, part in (("train", train), ("trial", posts[0::10]), ("test", posts[1::10])):
        rows = [([i for pair in post.ranges for i in range(*pair)], post.text) for post in part]
        write_table(folder / f"tsd_{name}.csv", ["spans", "text"], rows)
    # The remaining tenth becomes strict dev, which takes three marks a post: its label, thrice.
    marks = [(i, post) for i, post in enumerate(posts) for _ in range(3)]
    comments = enumerate(post.text for post in posts)
    write_table(folder / "comments.csv", ["comment_id", "comment_text"], comments)
    annotations = enumerate(i for i, _ in marks)
    write_table(folder / "annotations.csv", ["annotation", "comment_id"], annotations)
    spans = [(n, "Insult", *pair) for n, (_, post) in enumerate(marks) for pair in post.ranges]
    write_table(folder / "spans.csv", ["annotation", "type", "start", "end"], spans)
