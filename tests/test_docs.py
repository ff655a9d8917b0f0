import re

import pytest

from .samples import ROOT

PAGES = [
    ROOT / "README.md",
    *(ROOT / folder / "README.md" for folder in ("release", "spanish")),
    *sorted((ROOT / "docs").glob("*.md")),
]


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
