"""The saved tagger that `start_from` names, as the start of another's training."""

from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.util import get_package_path, load_config
from thinc.api import Model

from ..configs import resolve
from ..encoders.onnx import get_shim
from ..extras import import_train_extra
from .models import CLEAN_LOGIT, build_onnx_tagger

_TAGGER, _MAPPER = "detox_tagger", "detox_span_mapper"


def find_pipeline(source: str) -> Path:
    """The folder of an installed pipeline, or else the one that is named."""
    if Path(source, "config.cfg").exists() or not (source.isidentifier() and find_spec(source)):
        return Path(source)
    package = get_package_path(source)
    # `spacy package` puts the pipeline in a folder of its own.
    return next(package.glob("*/config.cfg"), package / "config.cfg").parent


class Start:
    """`settings` is the tagger's block of `config`. A tagger that was saved alone has neither."""

    def __init__(self, source: str, name: str) -> None:
        folder = find_pipeline(source)
        # An exported pipeline has its screen inside its tagger.
        inside = (folder / own for own in (name, _TAGGER) if (folder / own).is_dir())
        self.source, self.folder = source, next(inside, folder)
        if not (self.folder / "model").is_file():
            raise ValueError(
                f"start_from must be a saved tagger or its pipeline; {source} is neither."
            )
        self.cfg: Any = srsly.read_json(self.folder / "cfg")
        path = self.folder.parent / "config.cfg"
        self.config: Any = load_config(path, interpolate=True) if path.exists() else {}
        self.settings = self.config.get("components", {}).get(self.folder.name, {})
        self.piece_labels, self.post_labels = (
            self.cfg.get("labels", {}).get(kind) or self.settings.get(f"{kind}_labels", [])
            for kind in ("piece", "post")
        )

    def check_fits(
        self, nlp: Language | None, piece_labels: list[str], post_labels: list[str]
    ) -> None:
        if not self.settings:
            return
        if nlp and nlp.lang != (lang := self.config["nlp"]["lang"]):
            raise ValueError(
                f"{self.source} reads '{lang}', and this config's language is '{nlp.lang}'. "
                f"Set nlp.lang, or --vars.lang in a workflow, to {lang}."
            )
        for given, own in ((piece_labels, self.piece_labels), (post_labels, self.post_labels)):
            if given and given != own:
                raise ValueError(
                    f"{self.source} has the labels {own}, and not {given}. Leave piece_labels "
                    "and post_labels empty to take its own."
                )

    def lend_settings(self, nlp: Language, name: str) -> None:
        """The weights give their scores only with their normalizer, calibration and decoding.

        A span mapper keeps each setting that its own config changes from the default.
        """
        tagger: Any = nlp.get_pipe(name)
        config = nlp.get_pipe_config(name)
        for key in self.settings.keys() & {"calibrator", "post_calibrators"}:
            config[key] = self.settings[key]
            setattr(tagger, key, resolve(config[key]))
        if "words" in self.cfg:
            config["model"]["cleaner"] = self.settings["model"]["cleaner"]
            tagger.model.attrs["cleaner"] = resolve(config["model"]["cleaner"])
        if _MAPPER in nlp.pipe_names and (lent := self.config["components"].get(_MAPPER)):
            (plain := Language()).add_pipe(_MAPPER)
            defaults, own = (
                one.config.interpolate()["components"][_MAPPER] for one in (plain, nlp)
            )
            changed = {key: value for key, value in own.items() if value != defaults.get(key)}
            settings = {**lent, "scores_from": name, "spans_key": tagger.spans_key, **changed}
            nlp.replace_pipe(_MAPPER, settings.pop("factory"), config=settings)

    def load_weights(self, model: Model, new_columns: list[int]) -> None:
        """An output is added before each of `new_columns`, and starts by finding nothing."""
        head: Any = model.get_ref("head")
        if self.settings.get("model", {}).get("@architectures") == "detox.OnnxTagger.v1":
            weight, bias = self._load_exported(model.get_ref("encoder"))
        else:
            model.from_disk(self.folder / "model")
            weight, bias = (head.ops.to_numpy(head.get_param(name)) for name in ("W", "b"))
        weight = np.insert(weight, new_columns, 0, axis=0)
        # Thinc refuses to resize a layer that has weights.
        head._dims.update(zip(("nO", "nI"), weight.shape, strict=True))
        head.set_param("W", head.ops.asarray(weight))
        head.set_param("b", head.ops.asarray(np.insert(bias, new_columns, CLEAN_LOGIT)))

    def _load_exported(self, encoder: Model) -> tuple[Any, Any]:
        purpose = "Training an exported tagger"
        dequantising = import_train_extra("detox_spacy.encoders.dequantising", purpose=purpose)
        exported = build_onnx_tagger(window=16, overlap=0).from_disk(self.folder / "model")
        shim = get_shim(exported.get_ref("encoder"))
        if encoder.name == "detox_convolutions":
            if not shim.stored_screen:
                raise ValueError(f"{self.source} has no screen to start from.")
            encoder.initialize()
            return dequantising.load_screen(shim.stored_screen["graph"], encoder.shims[0]._model)
        with TemporaryDirectory() as folder:
            head = dequantising.save_encoder(shim.graph, shim.wordpieces, Path(folder))
            encoder.layers[0].attrs["name"] = folder
            encoder.initialize()
        encoder.layers[0].attrs["name"] = self.source
        return head
