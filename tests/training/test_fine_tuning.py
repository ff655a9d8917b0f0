"""Going on training from a saved tagger."""

import numpy as np
import pytest
import spacy
import srsly
import torch

from detox_spacy.encoders.pytorch import get_transformer
from detox_spacy.training.anchoring import PullBack

from ..project import copy_project, run_workflow
from ..samples import blank, make_span_pipeline, marked, train
from ..tiny_moderation import write_posts


def start_from(source, lang="en", **settings):
    nlp = blank(lang)
    tagger = nlp.add_pipe(
        "detox_tagger", config={"model": {"window": 32, "overlap": 8}, **settings}
    )
    nlp.add_pipe("detox_span_mapper", config={"block": ["soup"]})
    nlp.config["initialize"]["components"] = {tagger.name: {"start_from": str(source)}}
    nlp.initialize()
    return nlp


@pytest.mark.parametrize(
    ("name", "lang", "post"),
    [("detox_spans", "en", "What an 1d10t."), ("detox_spans_es", "es", "Feliz año, 1mbécil.")],
)
def test_a_shipped_pipeline_starts_as_it_is(name, lang, post):
    ours, theirs = start_from(name, lang), spacy.load(name)
    assert marked(ours(post)) == marked(theirs(post)) != []
    assert ours(post).cats == pytest.approx(theirs(post).cats, abs=0.1)
    assert marked(ours("soup")) == ["soup"]


@pytest.mark.parametrize("part", ["onnx", "torch", "torch/detox_tagger"])
def test_the_start_is_saved_whole(tiny, tiny_path, tmp_path, part):
    start_from(tiny_path.parent / part).to_disk(tmp_path)
    ours, theirs = spacy.load(tmp_path)("you 1d10t"), tiny("you 1d10t")
    assert ours.cats == pytest.approx(theirs.cats, abs=0.02)
    assert [(span.text, span.label_) for span in ours.spans["toxic"]] == [("1d10t", "insult")]


def test_a_tagger_that_was_saved_alone_is_a_start(encoder, trained, tmp_path):
    trained.get_pipe("detox_tagger").to_disk(tmp_path / "alone")
    assert marked(start_from(tmp_path / "alone")("You are an idiot.")) == ["idiot"]


def test_a_start_that_does_not_fit_is_refused(tiny_path, tmp_path):
    with pytest.raises(ValueError, match="is neither"):
        start_from(tmp_path)
    with pytest.raises(ValueError, match=r"reads 'en'.*--vars\.lang"):
        start_from(tiny_path, "es")
    with pytest.raises(ValueError, match="Leave piece_labels"):
        start_from(tiny_path, post_labels=["toxic"])


def test_own_learns_the_table_and_keeps_the_rest(cascade_path, tmp_path):
    rows = [{"text": f"{i} a silly idea", "spans": [[5, 10, "rudeness"]]} for i in range(10, 50)]
    srsly.write_jsonl(copy_project(tmp_path) / "posts.jsonl", rows)
    (tmp_path / "corpus").mkdir()
    others = (post.text.replace("silly", "fine") for post in write_posts(600, 3))
    srsly.write_jsonl(tmp_path / "corpus" / "rehearsal.jsonl", ({"text": t} for t in others))
    variables = {"table": "posts.jsonl", "start_from": str(cascade_path), "learn_rate": 0.003}
    overrides = (
        "--components.detox_tagger.model.window 32 --components.detox_tagger.model.overlap 8"
    )
    run_workflow(
        tmp_path, "own", ["convert-rehearsal", "package"], overrides=overrides, **variables
    )
    before, after = spacy.load(cascade_path), spacy.load(tmp_path / "training" / "exported")
    learnt, *kept = after.pipe(["77 a silly idea", "I will k1ll you", "elves are vermin", "thanks"])
    assert marked(before(learnt.text)) == []
    assert [(span.text, span.label_) for span in learnt.spans["toxic"]] == [("silly", "rudeness")]
    for doc in kept:
        assert doc.cats == pytest.approx(before(doc.text).cats, abs=0.1)
        assert [s.label_ for s in doc.spans["toxic"]] == [
            s.label_ for s in before(doc.text).spans["toxic"]
        ]


def test_pulling_back_changes_only_the_saved_encoder(encoder):
    def embeddings(nlp):
        model = nlp.get_pipe("detox_tagger").model
        return get_transformer(model.get_ref("encoder")).transformer.get_input_embeddings().weight

    nlp, pull_back = train(*make_span_pipeline(encoder), steps=0), PullBack(share=0.25)
    first = embeddings(pull_back(nlp)).clone()
    embeddings(nlp).data += 4
    saved = pull_back(nlp)
    assert torch.allclose(embeddings(saved), first + 3, atol=1e-5)
    assert torch.allclose(embeddings(nlp), first + 4)
    heads = (one.get_pipe("detox_tagger").model.get_ref("head") for one in (nlp, saved))
    assert np.array_equal(*(head.get_param("W") for head in heads))
