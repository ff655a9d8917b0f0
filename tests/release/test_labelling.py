from random import Random

import numpy as np
import pytest
import torch
import transformers

from detox_spacy import ScoredRanges
from detox_spacy.arrays import as_ranges
from detox_spacy.corpora.graded import GradedPost, clean_post
from release import vocabulary
from release.corpora.cuts import cut_posts
from release.corpora.held_out import key
from release.corpora.public import JIGSAW_COLUMNS
from release.labelling.filling import choose_posts, favour_doubted, fill_post
from release.settings import read_settings

from ..samples import ROOT


def test_the_teachers_fill_only_what_raters_left_open():
    scores = dict.fromkeys(JIGSAW_COLUMNS, 0.95)
    record = ScoredRanges(ranges=as_ranges([(2, 3)]), scores={"toxic": np.ones(1)}, cats=scores)
    open_, cleared, rated = (
        fill_post(GradedPost("a b", "", cats), record, scores)
        for cats in ({}, {"identity_attack": 0}, {"toxic": 0.4, "insult": 0})
    )
    assert open_.cats["toxic"] == pytest.approx(0.95)
    assert "threat" not in open_.cats
    assert open_.marked_ranges() == [(2, 3)]
    assert cleared.cats["toxic"] < 0.1
    assert cleared.marks["toxic"].tolist() == [0, 0, 0]
    assert (rated.cats, rated.marks) == ({"toxic": 0.4, "insult": 0}, {})
    assert fill_post(GradedPost("a b", "", {}), record, None).cats == {}


def test_a_source_with_open_posts_loses_its_long_ones_and_those_past_its_number():
    settings = read_settings(ROOT / "release" / "english.yml").filling
    settings = settings.model_copy(update={"max_length": 5, "max_posts": {"hate": 1}})
    posts = [
        ("long open", "hate", {}),
        ("long toxic", "hate", {"toxic": 1}),
        ("open", "hate", {}),
        ("more", "hate", {}),
        ("toxic", "hate", {"toxic": 1}),
        ("long rated", "rated", {"toxic": 1}),
        ("muy largo", "spanish_pool", {}),
    ]
    chosen = choose_posts([GradedPost(*post) for post in posts], settings)
    assert [post.text for post in chosen] == ["open", "toxic", "long rated", "muy largo"]


def test_a_clean_post_that_the_screen_is_sure_of_weighs_less(cascade_path):
    posts = [clean_post("thanks", ""), clean_post("idiot", ""), clean_post("hola", "spanish_pool")]
    weights = [post.weight for post in favour_doubted(posts, str(cascade_path), 0.25)]
    assert weights == pytest.approx([0.25, 1, 1], abs=0.05)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("rude word", {"you "}),
        ("fragment", {"you"}),
        ("sentence", set()),
    ],
)
def test_a_cut_is_new_is_not_held_out_and_is_left_to_the_teachers(kind, expected):
    posts, held_out = [GradedPost("you idiot", "", {"toxic": 1})], {key("Idiot!")}
    cuts = list(cut_posts(posts, {kind: 9}, rude=["idiot"], held_out=held_out, random=Random(0)))
    assert {post.text for post in cuts} == expected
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
        "hello día año", return_tensors="pt"
    )
    before = model.eval()(**tokenizer("hello día año", return_tensors="pt")).last_hidden_state
    after = transformers.AutoModel.from_pretrained(tmp_path / "cut")(**cut).last_hidden_state
    assert torch.allclose(before, after)
