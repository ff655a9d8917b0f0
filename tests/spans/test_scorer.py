import pytest
from spacy.training import Example

from detox_spacy.corpora.graded import GradedPost
from detox_spacy.spans.offsets import set_gold
from detox_spacy.spans.scorer import score_spans

from ..samples import blank, make_examples

NLP = blank()


def example(predicted, gold):
    docs = NLP("you stupid idiot"), NLP("you stupid idiot")
    for doc, ranges in zip(docs, (predicted, gold), strict=True):
        if ranges is not None:
            set_gold(doc, ranges)
    return Example(*docs)


@pytest.mark.parametrize(
    ("predicted", "gold", "f1"),
    [
        ([], [], 1),
        ([(4, 10)], [], 0),
        ([], [(4, 10)], 0),
        ([(11, 16)], [(4, 16)], 2 * 5 / (5 + 12)),
        ([(11, 16)], [(10, 13)], 2 * 2 / (5 + 3)),
    ],
)
def test_character_f1_of_one_post(predicted, gold, f1):
    assert score_spans([example(predicted, gold)])["spans_toxic_f"] == pytest.approx(f1)


def test_posts_are_averaged_and_split_by_gold():
    scores = score_spans(
        [
            example([(4, 10)], [(4, 16)]),
            example([], []),
            example([(0, 3)], []),
            example([(0, 3)], None),
        ]
    )
    assert scores["spans_toxic_f"] == pytest.approx((2 / 3 + 1 + 0) / 3)
    assert scores["spans_toxic_gold_f"] == pytest.approx(2 / 3)
    assert scores["spans_toxic_empty_f"] == 0.5
    assert scores["spans_toxic_per_type"]["tokens"] == pytest.approx({"p": 0.5, "r": 0.5, "f": 0.5})


def test_unlabelled_posts_give_no_score():
    scores = score_spans([example([], None)])
    assert scores["spans_toxic_f"] is scores["spans_toxic_token_f"] is None


def test_evaluate_gives_post_metrics_beside_span_f1(tiny):
    labels = {"You idiot": 1, "Thanks": 1, "Good article": 0, "What a moron": 1}
    examples = make_examples(tiny, [GradedPost(t, "", {"toxic": y}) for t, y in labels.items()])
    set_gold(examples[0].reference, [(4, 9)])
    scores = tiny.evaluate(examples)
    assert (scores["spans_toxic_f"], scores["cats_toxic_p"]) == (1, 1)
    assert scores["cats_f_per_type"]["toxic"]["r"] == scores["cats_toxic_r"] == pytest.approx(2 / 3)
    assert scores["cats_toxic_auc"] >= 2 / 3
