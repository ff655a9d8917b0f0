from detox_spacy.apps.workflow.options import run_steps

from .steps import app

run_steps(app)
