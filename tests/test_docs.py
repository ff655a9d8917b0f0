import re

import pytest

from .samples import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def python_blocks(page):
    """A block that needs a pipeline of the reader's own is marked `py`, and is not run."""
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), flags=re.DOTALL)


@pytest.mark.parametrize("page", list(filter(python_blocks, PAGES)), ids=lambda page: page.name)
def test_python_examples_run(page):
    exec("\n".join(python_blocks(page)), {})


def test_every_registered_name_is_documented():
    names = re.findall(r"detox\.\w+\.v\d+", (ROOT / "setup.cfg").read_text("utf-8"))
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert names
    assert [name for name in names if name not in manual] == []
