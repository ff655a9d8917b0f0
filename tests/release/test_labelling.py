import numpy as np
import torch
import transformers

from detox_spacy import ScoredRanges
from detox_spacy.arrays import as_ranges
from detox_spacy.corpora.graded import GradedPost, clean_post
from detox_spacy.training.experiments.saved_scores import SavedScores
from release import vocabulary
from release.corpora.cuts import cut_posts
from release.corpora.held_out import key
from release.labelling.filling import choose_posts, grade, mark_words
from release.labelling.teachers import ask_regression
from release.settings import Teachers, read_settings

from ..samples import ROOT

RUDE = {"toxic": 4.0, "insult": 4.0, "profanity": 4.0, "identity_attack": -5.0}
ON_IDENTITY = {"toxic": 4.0, "insult": -2.0, "profanity": -4.0, "identity_attack": 2.0}


def teachers(**changes) -> Teachers:
    return read_settings(ROOT / "release" / "english.yml").teachers.model_copy(update=changes)


def test_the_teachers_settle_an_open_post_unless_it_is_about_an_identity():
    open_, cleared = (GradedPost("a b", "", cats) for cats in ({}, {"identity_attack": 0}))
    assert min(grade(post, 4, RUDE).cats["toxic"] for post in (open_, cleared)) > 0.9
    assert "threat" not in grade(open_, 4, RUDE).cats
    assert grade(open_, 4, ON_IDENTITY).cats == {}
    assert grade(cleared, 4, ON_IDENTITY).marks["toxic"].tolist() == [0, 0, 0]


def test_the_regression_grades_a_raters_label_and_spares_a_written_one():
    rated, written = (GradedPost("a", source, {"toxic": 1}) for source in ("jigsaw", "dynahate"))
    assert 0.5 < grade(rated, -9, None).cats["toxic"] < grade(rated, 0, None).cats["toxic"] < 1
    assert grade(written, -9, None).cats == {"toxic": 1}
    sure, doubted = (grade(clean_post("a", "jigsaw"), logit, None) for logit in (-9, 9))
    assert sure.weight < doubted.weight == 1
    assert doubted.cats["toxic"] < 0.5


def test_the_regression_knows_parts_of_words():
    posts = [GradedPost("an idiot", "", {"toxic": 1}), clean_post("an apple", "")] * 5
    rude, kind = ask_regression(posts, ["idiotic", "apples"])
    assert rude > 0 > kind


def test_toxic_posts_take_the_saved_marks_or_the_pipelines(tiny_path, tmp_path):
    saved = SavedScores(path := tmp_path / "spans.xz")
    saved["a silly idiot"] = ScoredRanges(ranges=as_ranges([(2, 7)]), scores={"toxic": np.ones(1)})
    saved.save()
    settings = teachers(saved_spans=path, pipeline=str(tiny_path), max_marked_length=15)
    texts = ["a silly idiot", "you moron", "good soup", "you are a moron you are"]
    posts = mark_words([GradedPost(text, "", {"toxic": 1}) for text in texts], settings)
    assert [post.marked_ranges() for post in posts] == [[(2, 7)], [(4, 9)], None, None]


def test_a_source_with_open_posts_loses_its_long_ones_and_those_past_its_number():
    posts = [
        ("long open", "hate", {}),
        ("long toxic", "hate", {"toxic": 1}),
        ("open", "hate", {}),
        ("toxic", "hate", {"toxic": 1}),
        *((str(i), "chat", {}) for i in range(9)),
        ("long rated", "rated", {"toxic": 1}),
        ("muy largo", "spanish_pool", {}),
    ]
    settings = teachers(max_length=5, max_posts={"chat": 2})
    chosen, again = (
        {post.text for post in choose_posts([GradedPost(*post) for post in order], settings)}
        for order in (posts, posts[::-1])
    )
    assert chosen == again
    assert chosen - set("012345678") == {"open", "toxic", "long rated", "muy largo"}
    assert len(chosen) == 6


def test_a_cut_is_new_is_not_held_out_and_is_left_to_the_teachers():
    posts = [GradedPost(f"you idiot{'!' * i}", "", {"toxic": 1}) for i in range(20)]
    cuts = list(cut_posts(posts, {"fragment": 1, "sentence": 1}, {key("Idiot!")}))
    assert {post.text for post in cuts} == {"you"}
    assert not any(post.cats or post.marks for post in cuts)


def test_a_trimmed_encoder_reads_its_languages_as_before(tmp_path):
    pieces = [
        "<s>",
        "<pad>",
        "</s>",
        "<unk>",
        "▁привет",
        "▁año",
        "▁",
        *"ao",
        "▁hello",
        "▁día",
        "<mask>",
    ]
    tokenizer = transformers.XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces])
    sizes = {
        "hidden_size": 8,
        "num_attention_heads": 1,
        "num_hidden_layers": 1,
        "intermediate_size": 8,
    }
    model = transformers.XLMRobertaModel(
        transformers.XLMRobertaConfig(vocab_size=len(pieces), **sizes)
    )
    for part in (tokenizer, model):
        part.save_pretrained(tmp_path / "whole")
    kept = vocabulary.choose_pieces(str(tmp_path / "whole"), ["año"], ["hello"], 10)
    vocabulary.save_trimmed(str(tmp_path / "whole"), kept, tmp_path / "cut")
    assert set(pieces) - {pieces[i] for i in kept} == {"▁привет", "<mask>"}
    cut = transformers.AutoTokenizer.from_pretrained(tmp_path / "cut")(
        "Hello día AÑO", return_tensors="pt"
    )
    before = model.eval()(**tokenizer("hello día año", return_tensors="pt")).last_hidden_state
    after = transformers.AutoModel.from_pretrained(tmp_path / "cut")(**cut).last_hidden_state
    assert torch.allclose(before, after)
