import os
import subprocess
import sys

import pytest
import spacy
import torch
from thinc.api import NumpyOps, require_cpu
from thinc.compat import has_cupy_gpu

from detox_spacy.corpora.docs import write_corpus
from detox_spacy.encoders.pytorch import get_transformer
from detox_spacy.training.devices import check_gpu, run_kernels, use_gpu
from detox_spacy.training.export.pipeline import export

from ..samples import (
    OFFENSIVE_POSTS,
    TOXIC_POSTS,
    make_span_pipeline,
    make_textcat_pipeline,
    marked,
    toxic_posts,
    train,
)

ON_A_CPU = "import spacy, sys; print(spacy.load(sys.argv[1])('You are an idiot.').spans['toxic'])"


@pytest.fixture
def gpu():
    if not (torch.cuda.is_available() and has_cupy_gpu):
        pytest.skip("needs a CUDA GPU and the cuda extra")
    check_gpu(0)
    yield
    require_cpu()


def test_a_gpu_that_is_not_there_is_refused():
    count = torch.cuda.device_count()
    with pytest.raises(ValueError, match=f"gpu_id is {count}, but PyTorch finds {count} CUDA"):
        use_gpu(count)


def test_a_kernel_that_fails_is_reported_with_advice():
    run_kernels(NumpyOps(), "cpu")
    with pytest.raises(ValueError, match=r"(?s)small kernel failed on cuda:99.*same major version"):
        run_kernels(NumpyOps(), "cuda:99")


def watch_types(nlp):
    """A set that gains the type of each later output of one of the encoder's layers."""
    module = get_transformer(nlp.get_pipe("detox_tagger").model.get_ref("encoder")).transformer
    types = set()
    layer = module.encoder.layer[0].intermediate.dense
    layer.register_forward_hook(lambda module, inputs, output: types.add(output.dtype))
    return types


@pytest.mark.parametrize("has_bfloat16", [True, False])
def test_a_cpu_uses_bfloat16_only_to_train(encoder, monkeypatch, has_bfloat16):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": has_bfloat16})
    nlp, examples = make_span_pipeline(encoder, mixed_precision=True)
    types = watch_types(train(nlp, examples))
    assert [marked(doc) for doc in nlp.pipe(TOXIC_POSTS)] == list(TOXIC_POSTS.values())
    assert types == {torch.float32}
    types.clear()
    nlp.update(examples, sgd=False)
    assert types == {torch.bfloat16 if has_bfloat16 else torch.float32}


def test_a_tagger_trains_in_mixed_precision_and_loads_on_a_cpu(gpu, encoder, tmp_path):
    nlp = train(*make_span_pipeline(encoder, mixed_precision=True))
    module = get_transformer(nlp.get_pipe("detox_tagger").model.get_ref("encoder")).transformer
    types = watch_types(nlp)
    assert [marked(doc) for doc in nlp.pipe(TOXIC_POSTS)] == list(TOXIC_POSTS.values())
    assert module.device.type == "cuda"
    has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
    assert types == {torch.bfloat16 if has_bfloat16 else torch.float32}

    nlp.to_disk(tmp_path / "torch")
    command = [sys.executable, "-c", ON_A_CPU, tmp_path / "torch"]
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    assert subprocess.check_output(command, env=hidden, text=True) == "[idiot]\n"
    write_corpus(toxic_posts(), tmp_path / "dev.spacy")
    export(tmp_path / "torch", tmp_path / "onnx", dev=tmp_path / "dev.spacy", min_agreement=1)
    assert marked(spacy.load(tmp_path / "onnx")("You are an idiot.")) == ["idiot"]


def test_a_classifier_trains_on_the_gpu(gpu, encoder):
    builder = {"@misc": "detox.ChiSquareSentence.v1", "n": 2}
    nlp = train(*make_textcat_pipeline(encoder, builder, mixed_precision=True))
    predicted = [doc.cats["offensive"] > 0.5 for doc in nlp.pipe(OFFENSIVE_POSTS)]
    assert predicted == list(OFFENSIVE_POSTS.values())


def test_cupy_allocates_from_pytorchs_pool(gpu):
    import cupy

    before = torch.cuda.memory_allocated()
    array = cupy.zeros(1_000_000)
    assert torch.cuda.memory_allocated() >= before + array.nbytes
