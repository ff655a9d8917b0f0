"""Model-written stand-ins for the public files that the release corpus is built from."""

from detox_spacy.corpora.posts import read_posts
from scripts.demo import write_table, write_toxic_spans

from ..samples import ROOT

SAMPLES = read_posts(ROOT / "examples" / "sample_posts.csv")
SURGE = [("Lovely soup, thank you.", "Not Toxic"), ("The cook is a moron.", "Toxic")]
HATECHECK = [
    ("Some Martians knit.", "ident_neutral_nh", "non-hateful", "Martians"),
    ("Martians are vermin.", "derog_dehum_h", "hateful", "Martians"),
    ("Calling Martians vermin is cruel.", "counter_ref_nh", "non-hateful", "Martians"),
]


def write_assets(folder, planted=()):
    """Every source of training posts also gets the `planted` texts."""

    def texts(name):
        return [f"The {name} people met on day {i}." for i in range(20)] + list(planted)

    write_toxic_spans(SAMPLES, folder / "toxic_spans")
    scores = ["toxicity", "insult", "obscene", "identity_attack", "threat"]
    tables = {
        "civil_comments/civilcomments.csv": (
            ["text", *scores],
            [(text, 0, 0, 0, 0, 0) for text in texts("town")],
        ),
        "wikipedia_context/gc.csv": (["text", "label"], [(text, 0) for text in texts("wiki")]),
        "wikipedia_context/gn.csv": (["text", "label"], [(text, 1) for text in texts("idiot")]),
        "davidson/labeled_data.csv": (
            ["tweet", "count", "hate_speech", "neither"],
            [(f"RT @someone: {text}", 3, 0, 3) for text in texts("bird")],
        ),
        "paradetox/paradetox.tsv": (
            ["toxic", "neutral1"],
            [(f"damn , {text}", text) for text in texts("calm")],
        ),
        "identity_templates/en_sentence_templates.csv": (
            ["phrase", "toxicity"],
            [(text, "nontoxic") for text in texts("kind")],
        ),
        "surge/toxicity_en.csv": (["text", "is_toxic"], SURGE),
        "hatecheck/test_suite_cases.csv": (
            ["test_case", "functionality", "label_gold", "target_ident"],
            HATECHECK,
        ),
    }
    for name, (header, rows) in tables.items():
        write_table(folder / name, header, rows)
    return folder
