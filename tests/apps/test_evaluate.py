import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from detox_spacy.apps.thresholds import measure, reach_precision

LABELLED = """Comment;Label
You are a stupid idiot.;Toxic
Shut up, moron.;YES
That is a bit silly.;0
Thanks for the photo.;clean
See you on Tuesday.;1
;0
"""


@given(
    st.lists(st.tuples(st.booleans(), st.sampled_from([0.1, 0.5, 0.7, 0.9])), max_size=12),
    st.sampled_from([0.3, 0.5, 0.9]),
)
def test_the_chosen_threshold_is_the_best_of_all(pairs, precision):
    gold, scores = map(np.array, zip((True, 0.5), *pairs, strict=True))
    points = [measure(gold, scores, threshold) for threshold in set(scores)]
    enough = [point for point in points if point["precision"] >= precision]
    best = max(enough, key=lambda point: (point["recall"], point["threshold"]), default=None)
    assert reach_precision(gold, scores, precision) == best


def test_a_scan_at_the_chosen_threshold_flags_what_was_promised(cli, tmp_path):
    (tmp_path / "ours.csv").write_text(LABELLED)
    done = cli("evaluate", "ours.csv", "--precision", "1", "--json")
    assert done.exit_code == 3
    assert "line 7: the post is empty" in done.stderr
    chosen = json.loads(done.stdout)["chosen"]
    assert (chosen["flagged"], chosen["precision"], chosen["recall"]) == (2, 1, 2 / 3)
    threshold = str(chosen["threshold"])
    assert (
        f"--threshold {threshold} gives" in cli("evaluate", "ours.csv", "--precision", "1").stdout
    )
    rows = cli("scan", "ours.csv", "--threshold", threshold).stdout.splitlines()
    assert [json.loads(row)["toxic"] for row in rows] == [True, True, False, False, False, None]


def test_an_unknown_label_names_its_line_and_the_option(cli, tmp_path):
    (tmp_path / "ours.csv").write_text(LABELLED.replace("YES", "removed"))
    done = cli("evaluate", "ours.csv")
    assert done.exit_code == 2
    assert "line 3: the label 'removed'" in done.stderr
    assert "--toxic-labels" in done.stderr
