import pytest

from detox_spacy import Moderator


@pytest.fixture(scope="package")
def moderator(tiny_path):
    return Moderator(tiny_path, block=["100%s <b>", "@everyone **look**", "touch grass"])
