import torch

from detox_spacy.apps.workflow.options import run_steps

from .steps import app

# Adam's means for a rare piece decay into denormal numbers, on which Intel's CPUs are many times
# slower. Only threads that start later inherit this setting.
torch.set_flush_denormal(True)
run_steps(app)
