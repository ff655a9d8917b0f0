from spacy.util import fix_random_seed

from detox_spacy.corpora.offensive import LabelledPost
from detox_spacy.training.batching import make_balanced_batcher

from ..samples import blank, make_examples

POSTS = [LabelledPost(f"post {i}", i < 5) for i in range(50)]


def epoch(ratio):
    batches = make_balanced_batcher(size=4, ratio=ratio)(make_examples(blank(), POSTS))
    return {example.text for batch in batches for example in batch}


def test_each_epoch_has_the_rare_class_and_a_new_draw_of_the_other():
    fix_random_seed(0)
    first, second = epoch(2), epoch(2)
    assert len(first) == len(second) == 15
    assert first != second
    assert first & second >= {post.text for post in POSTS[:5]}
    assert len(epoch(100)) == 50
