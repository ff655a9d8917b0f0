"""Shipping new weights replaces meta.json, so their scale must be fitted too."""

import pytest
import srsly

from detox_spacy.apps.service.perspective.attributes import ATTRIBUTES
from detox_spacy.apps.service.perspective.scale import Scale

from .samples import ROOT


@pytest.mark.parametrize("folder", ["detox_spans", "spanish/detox_spans_es"])
def test_a_shipped_pipeline_has_a_map_for_every_attribute(folder):
    scale = Scale.from_meta(srsly.read_json(ROOT / folder / "meta.json"))
    assert list(scale.ours) == list(ATTRIBUTES.values())
