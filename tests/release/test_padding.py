from random import Random

import numpy as np
import pytest

from release.corpora.graded import GradedPost, clean_post, marked_post
from release.corpora.padding import mix_padded

TOXIC = marked_post("You idiot", "test", [(4, 9, "insult")])
CLEAN = [clean_post(text, "test") for text in ("Good morning.", "See you at six")]
UNLABELLED = GradedPost("Nobody has read this", "pool", {}, teacher_weight=1.0)


def test_a_padded_post_keeps_its_score_and_its_marks():
    mixed = mix_padded([TOXIC, *CLEAN, UNLABELLED], 20, Random(0))
    padded = [post for post in mixed if post.source == "padded"]
    assert (len(padded), len(mixed)) == (30, 34)
    assert sum(post.is_toxic for post in padded) == 20
    for post in padded:
        words = "".join(post.text[i] for i in np.flatnonzero(post.marks["toxic"] == 1))
        assert words == ("idiot" if post.is_toxic else "")
        assert len(post.text) > 150
        assert UNLABELLED.text not in post.text


@pytest.mark.parametrize("posts", [CLEAN, [TOXIC]])
def test_both_kinds_of_post_are_needed(posts):
    with pytest.raises(ValueError, match="Padding needs"):
        mix_padded(posts, 1, Random(0))
