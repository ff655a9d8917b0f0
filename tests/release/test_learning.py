import numpy as np
import pytest
import torch
import transformers

from detox_spacy import ScoredRanges
from detox_spacy.arrays import as_ranges
from release.corpora.graded import GradedPost
from release.corpora.public import JIGSAW_COLUMNS
from release.corpora.table import Table
from release.learning import drawing, vocabulary
from release.learning.filling import choose_posts, fill_post
from release.learning.networks import Reader
from release.learning.pieces import Pieces
from release.recipe import read_recipe

from ..samples import ROOT


@pytest.mark.parametrize("joined", [0, 0.7])
def test_batches_hold_every_post_whole(encoder, joined):
    tokenizer, random = (
        transformers.AutoTokenizer.from_pretrained(encoder),
        np.random.default_rng(0),
    )
    words = ["you", "are", "an", "idiot", "zzq"]
    texts = [" ".join(random.choice(words, size)) for size in [*random.integers(1, 40, 80), 400]]
    pieces = Pieces(
        Table.of([GradedPost(text, "", {}) for text in texts]), tokenizer, torch.device("cpu")
    )
    batches = pieces.batches(*pieces.join(random.permutation(len(texts)), joined, random), 200)
    read = {}
    for batch in batches:
        for ids, mask in zip(batch.input_ids, batch.attention_mask, strict=True):
            assert ids[mask][[0, -1]].tolist() == [tokenizer.cls_token_id, tokenizer.sep_token_id]
            assert mask.sum() == (ids != tokenizer.pad_token_id).sum() <= 256
        for owner, post in enumerate(batch.posts.tolist()):
            read[post] = batch.input_ids[batch.owners == owner].tolist()
            assert batch.pieces[batch.owners == owner].tolist() == list(
                range(*pieces.bounds[post : post + 2])
            )
    expected = tokenizer(texts, add_special_tokens=False).input_ids
    assert read == {i: ids[:254] for i, ids in enumerate(expected)}
    assert (sum(len(batch.input_ids) for batch in batches) < len(texts)) == bool(joined)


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
    settings = read_recipe(ROOT / "release" / "english.yml").filling
    settings = settings.model_copy(update={"max_length": 5, "max_posts": {"hate": 1}})
    posts = [
        ("long open", "hate", {}),
        ("long toxic", "hate", {"toxic": 1}),
        ("open", "hate", {}),
        ("more", "hate", {}),
        ("toxic", "hate", {"toxic": 1}),
        ("long rated", "rated", {"toxic": 1}),
        ("muy largo", "spanish pool", {}),
    ]
    chosen = choose_posts(Table.of([GradedPost(*post) for post in posts]), settings)
    assert chosen.texts == ["open", "toxic", "long rated", "muy largo"]


def test_long_easy_and_unlabelled_posts_are_drawn_less(encoder):
    recipe = read_recipe(ROOT / "release" / "english.yml")
    recipe = recipe.model_copy(update={"copies": {"often": 3}, "long_post": 2})
    posts = [("you", "often", 1), ("you " * 8, "", 0), ("you", "", 0), ("you", "", np.nan)]
    table = Table.of([GradedPost(text, source, {"toxic": y}) for text, source, y in posts])
    pieces = Pieces(table, transformers.AutoTokenizer.from_pretrained(encoder), torch.device("cpu"))
    assert drawing.count_draws(recipe, table, pieces).tolist() == [3, 0.5, 1, 0]
    screened = np.array([[0], [1], [0], [0]])
    assert drawing.favour_doubted(table, screened, 0.25).tolist() == [1, 1, 0.25, 0.25]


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


def test_a_reader_is_pulled_back_but_keeps_its_head(encoder):
    reader, start = Reader(encoder), Reader(encoder)
    head = reader.head.weight.clone()
    with torch.no_grad():
        reader.encoder.get_input_embeddings().weight += 4
    reader.pull_back(start, 0.25)
    tuned, first = (one.encoder.get_input_embeddings().weight for one in (reader, start))
    assert torch.allclose(tuned, first + 3, atol=1e-5)
    assert torch.equal(reader.head.weight, head)
