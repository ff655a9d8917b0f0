import shutil
import subprocess
import sys
from importlib.metadata import distribution

from packaging.requirements import Requirement
from spacy.util import registry

from .samples import ROOT
from .tiny_moderation import copy_in_language

BASE_INSTALL = """
import sys
sys.path.insert(0, sys.argv[1])
from importlib.metadata import distribution
from importlib.util import find_spec

assert not find_spec("torch") and not find_spec("sklearn")
for entry_point in distribution("detox-spans").entry_points:
    entry_point.load()

import detox_spacy

assert all(getattr(detox_spacy, name) for name in detox_spacy.__all__)

import spacy

doc = spacy.load("detox_spans")("What an idiot.")
print(doc.spans["toxic"])
doc = spacy.load("detox_spans_es")("What an idiot.")
print(doc.lang_, doc.spans["toxic"], sorted(spacy.util.get_installed_models()))
try:
    spacy.blank("en").add_pipe("detox_tagger")
except ModuleNotFoundError as error:
    print(error)
"""


def link_requirements(name, site, extras=()):
    """Link the installed packages that `name` requires, and theirs, into the folder `site`."""
    for requirement in map(Requirement, distribution(name).requires or []):
        marker = requirement.marker
        if marker and not any(marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            continue
        package = distribution(requirement.name)
        entries = {file.parts[0] for file in package.files} - {
            "..",
            *(path.name for path in site.iterdir()),
        }
        for entry in entries:
            (site / entry).symlink_to(package.locate_file(entry))
        if entries:
            link_requirements(requirement.name, site, requirement.extras)


def test_every_registered_function_is_an_entry_point():
    declared = set()
    for entry_point in distribution("detox-spans").entry_points:
        function = entry_point.load()
        if entry_point.name.startswith("detox."):
            group = entry_point.group.split("_", 1)[1]
            assert registry.get(group, entry_point.name) is function
            declared.add(entry_point.name)
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "detox_spacy").rglob("*.py"))
    assert sources.count("\n@registry.") == len(declared)


def unpack_wheel(source, site):
    """Builds the wheel, and gives the top-level names that it adds to `site`."""
    before = set(site.glob("*"))
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", source]
    subprocess.run(build, check=True, capture_output=True)
    shutil.unpack_archive(next(source.glob("dist/*.whl")), site, "zip")
    return sorted({path.name.partition("-")[0] for path in set(site.iterdir()) - before})


def copy_spanish(target, tiny_path):
    """With tiny weights in place of its own, which are slow to pack."""
    skipped = shutil.ignore_patterns("detox_spans_es*", "build", "dist")
    shutil.copytree(ROOT / "spanish", target, ignore=skipped)
    package = copy_in_language(tiny_path, target / "detox_spans_es", "es")
    for name in ("__init__.py", "py.typed"):
        shutil.copy(ROOT / "spanish" / package.name / name, package)


def test_the_wheels_are_apart_and_work_without_the_train_extra(tmp_path, tiny_path):
    source, site = tmp_path / "source", tmp_path / "site"
    copy_spanish(source / "spanish", tiny_path)
    for package in ("detox_spacy", "detox_spans", "release", "tests"):
        shutil.copytree(ROOT / package, source / package)
    for name in (
        "setup.cfg",
        "MANIFEST.in",
        "pyproject.toml",
        "README.md",
        "LICENSE",
        "LICENSE-APACHE-2.0",
        "NOTICE",
    ):
        shutil.copy(ROOT / name, source)
    assert unpack_wheel(source, site) == ["detox_spacy", "detox_spans"]
    in_sdist = (source / "detox_spans.egg-info" / "SOURCES.txt").read_text().split()
    assert not [path for path in in_sdist if path.startswith(("spanish/", "tests/"))]
    assert unpack_wheel(source / "spanish", site) == ["detox_spans_es"]
    # A bare name would be looked up on a package index.
    assert "Requires-Dist: detox" not in next(site.glob("detox_spans_es-*/METADATA")).read_text()
    assert (site / "detox_spacy" / "py.typed").exists()
    data = {".html", ".css", ".js", ".txt"}
    in_source = {p.relative_to(source) for p in source.glob("detox_spacy/**/*") if p.suffix in data}
    assert in_source
    assert not [path for path in in_source if not (site / path).exists()]
    link_requirements("detox-spans", site)
    # -S hides this environment, which has the extras.
    command = [sys.executable, "-I", "-S", "-c", BASE_INSTALL, site]
    output = subprocess.check_output(command, text=True)
    spans, spanish, error = output.splitlines()
    assert spanish == "es [idiot] ['detox_spans', 'detox_spans_es']"
    assert spans == "[idiot]"
    assert "'train' extra" in error
