"""How often an epoch draws each post. Arithmetic goes to the posts that teach the most."""

import numpy as np

from detox_spacy.arrays import Floats

from ..corpora.table import Table
from ..recipe import Recipe
from .pieces import Pieces


def count_draws(recipe: Recipe, table: Table, pieces: Pieces) -> Floats:
    """A long post costs more than a short one, and has one label all the same."""
    copies = np.array([recipe.copies.get(source, 1) for source in table.sources])
    brevity = np.sqrt(recipe.long_post / np.maximum(pieces.lengths, recipe.long_post))
    return copies * brevity * ~np.isnan(table.cats[:, 0])


def favour_doubted(table: Table, screened: Floats, easy_share: float) -> Floats:
    """A factor for each post: `easy_share` if it is clean and the screen is sure so, up to 1."""
    doubt = np.fmax(table.cats[:, 0], screened[:, 0])
    return np.clip(np.sqrt(doubt), easy_share, 1)
