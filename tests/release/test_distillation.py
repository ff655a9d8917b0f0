from dataclasses import replace

import numpy as np
import pytest

from detox_spacy import ScoredRanges
from detox_spacy.arrays import as_ranges
from detox_spacy.corpora.docs import write_corpus
from release.corpora.graded import GradedPost, marked_post
from release.distillation import distil, teach

UNLABELLED = GradedPost("ab c", "pool", {}, teacher_weight=1.0)
# The two teachers split the first word differently.
RECORDS = [
    ScoredRanges(ranges=as_ranges(ranges), scores={"toxic": np.array(scores)}, cats={"toxic": post})
    for ranges, scores, post in [
        ([(0, 2), (3, 4)], [0.8, 0.2], 0.8),
        ([(0, 1), (1, 2), (3, 4)], [0.4, 0.0, 0.2], 0.4),
    ]
]


def test_an_unlabelled_post_takes_the_teachers_mean_by_character():
    taught = teach(UNLABELLED, RECORDS)
    assert taught.marks["toxic"] == pytest.approx([0.6, 0.4, np.nan, 0.2], nan_ok=True)
    assert taught.cats == pytest.approx({"toxic": 0.6})


def test_a_labelled_post_is_blended_and_keeps_its_types():
    post = replace(marked_post("ab c", "test", [(0, 2, "threat")]), teacher_weight=0.25)
    taught = teach(post, RECORDS)
    assert taught.marks["toxic"] == pytest.approx([0.9, 0.85, 0, 0.05])
    assert taught.cats == pytest.approx({**post.cats, "toxic": 0.9})
    assert taught.marks["threat"] is post.marks["threat"]


def test_a_teacher_must_score_posts(trained, tmp_path):
    trained.to_disk(tmp_path / "teacher")
    write_corpus([UNLABELLED], tmp_path / "pool.spacy")
    with pytest.raises(ValueError, match="teacher cannot teach"):
        distil([tmp_path / "teacher"], tmp_path / "pool.spacy", tmp_path / "out.spacy", int8=False)
    assert not (tmp_path / "out.spacy").exists()
