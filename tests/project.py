"""Runs the commands of project.yml in this process, which spares each its start-up."""

import shlex
from contextlib import chdir
from shutil import copy, copytree

from spacy.cli import app as spacy_app
from typer.testing import CliRunner
from weasel.util import load_project_config

from detox_spacy.apps.workflow.__main__ import app as workflow_app
from release.steps import app as release_app

from .samples import ROOT

APPS = {"spacy": spacy_app, "detox_spacy.apps.workflow": workflow_app, "release": release_app}


def copy_project(folder):
    copy(ROOT / "project.yml", folder)
    copytree(ROOT / "configs", folder / "configs")
    return folder


def run_workflow(folder, workflow, skip=(), **variables):
    overrides = {f"vars.{name}": value for name, value in variables.items()}
    project = load_project_config(folder, overrides=overrides)
    scripts = {command["name"]: command["script"] for command in project["commands"]}
    steps = (step for step in project["workflows"].get(workflow, [workflow]) if step not in skip)
    with chdir(folder):
        for line in (line for step in steps for line in scripts[step]):
            _, _, module, *args = shlex.split(line)
            done = CliRunner().invoke(APPS[module], args, catch_exceptions=False)
            assert done.exit_code == 0, done.output
