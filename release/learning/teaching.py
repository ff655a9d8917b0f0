"""The student's targets: the teacher's scores, blended with the labels that a post has."""

from dataclasses import replace

import numpy as np
import torch

from detox_spacy.arrays import Floats

from ..corpora.table import Runs, Table
from .loop import predict
from .networks import Reader
from .pieces import Pieces

# The teacher has learnt types from marked words only, and says nothing useful of the others.
_FAINT = 0.1


def _blend(labels: Floats, scores: Floats, weight: float) -> torch.Tensor:
    known, taught = torch.from_numpy(labels), torch.from_numpy(scores)
    return torch.where(known.isnan(), taught, taught.lerp(known, weight))


def teach(teacher: Reader, table: Table, device: torch.device, *, label_weight: float) -> Table:
    pieces = Pieces(table, teacher.tokenizer, device)
    by_piece, by_post = predict(teacher, pieces)
    marks = _blend(table.marks.at(pieces.ends - 1), by_piece, label_weight)
    marks[:, 2:].masked_fill_(marks[:, :1] < _FAINT, np.nan)
    # A post's last piece stands for whatever follows it, so that the runs cover every character.
    ends, is_read = pieces.ends.copy(), pieces.lengths > 0
    ends[pieces.bounds[1:][is_read] - 1] = table.bounds[1:][is_read]
    ends[-1] = table.bounds[-1]
    cats = _blend(table.cats, by_post, label_weight).numpy()
    return replace(table, cats=cats, marks=Runs(ends, marks.numpy()))
