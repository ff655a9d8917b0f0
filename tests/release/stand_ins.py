"""Model-written stand-ins for the public files that the release corpus is built from."""

import srsly

from detox_spacy.corpora.posts import read_posts
from examples.demo.project import write_table, write_toxic_spans
from release.corpora.public import JIGSAW_COLUMNS

from ..samples import ROOT

SAMPLES = read_posts(ROOT / "examples" / "sample_posts.csv")
HATECHECK = [
    ("Some elves knit socks all through the winter.", "ident_neutral_nh", "non-hateful", "elves"),
    ("Elves are vermin.", "derog_dehum_h", "hateful", "elves"),
    ("Calling elves vermin is cruel.", "counter_ref_nh", "non-hateful", "elves"),
]
# The text column of each set that only measures, and its one post.
MEASURES = {
    "hatemoji_check/test.csv": ("text", "Dwarves are 🐀"),
    "conda/chat.csv": ("utterance", "push mid now"),
    "toxispanse/reviews.csv": ("text", "Please rename this."),
    "ruddit/comments.csv": ("comment_body", "Source for that?"),
    "offendes/test_set.tsv": ("comment", "Buen vídeo."),
    "spanish_tweets/tweets.csv": ("text", "Hoy hay marcha."),
}
LINES = {"olid/val_text.txt": "Match day at last", "dialect_pairs/samples.txt": "We finna eat"}
SURGE = [("Lovely soup, thank you.", "Not Toxic"), ("The cook is a moron.", "Toxic")]
HELD_OUT = [
    *(post.text for i in range(3) for post in SAMPLES[i::10]),
    *(row[0] for row in SURGE + HATECHECK),
    *(text for _, text in MEASURES.values()),
    *LINES.values(),
    "Vote early",
]
_CLEAN = "The {} people met on day {}."
_RUDE = "The {} idiot met on day {}."
_SPANISH = "El {} es un amigo {}.", "El {} es un idiota {}."
_HIGH = {"toxicity": 0.95, "insult": 0.95}
_ATTRIBUTES = [
    *_HIGH,
    "severe_toxicity",
    "profanity",
    "sexually_explicit",
    "identity_attack",
    "threat",
]
_LEVELS = ["is_abuse.-1", "is_abuse.-2", "is_abuse.-3", "type.sex_harassment"]
# Each file's text column, its other columns, and their cells for a clean and for a rude post.
_TRAINING = {
    "civil_comments/civilcomments.csv": (
        "text",
        ["toxicity", "insult", "obscene", "identity_attack", "threat", "sexual_explicit"],
        [0] * 6,
        [1, 1, 0, 0, 0, 0],
    ),
    "civil_comments/test_toxic.csv": ("comment_text", [], None, []),
    "jigsaw_wikipedia/subset.csv": ("comment_text", [*JIGSAW_COLUMNS.values()], [0] * 6, None),
    "jigsaw_multilingual/validation.csv": ("comment_text", ["lang", "toxic"], ["es", 0], ["es", 1]),
    "wikipedia_context/gc.csv": ("text", ["label"], [0], [1]),
    "davidson/labeled_data.csv": ("tweet", ["count", "hate_speech", "neither"], [3, 0, 3], None),
    "convabuse/all.csv": ("user", _LEVELS, [0] * 4, [1, 0, 0, 0]),
    "sbic/all.csv": ("post", ["offensiveYN", "sexYN"], [0, 0], [1, 0]),
    "dynahate/all.csv": ("text", ["label"], [0], None),
    "hatemoji_build/all.csv": ("text", ["type", "label_gold"], ["none", 0], None),
    "cad/all.tsv": ("text", ["labels"], ["Neutral"], ["PersonDirectedAbuse"]),
    "gab_hate/all.tsv": ("text", ["hd", "cv", "vo"], [0, 0, 0], [0, 0, 1]),
    "edos/all.csv": ("text", ["label_category"], ["none"], None),
    "measuring_hate/all.csv": ("text", ["label"], [0], None),
    "hatexplain/all.csv": ("text", ["label"], [0], [1]),
    "github_comments/annotated_comment_level.csv": (
        "comment_body",
        ["tbdf"],
        ["None"],
        ["Insulting"],
    ),
    "github_comments/both_t_data.csv": ("text", ["label"], [False], [True]),
    "paradetox/paradetox.tsv": ("toxic", ["neutral1"], None, ["We met."]),
    "identity_templates/en_sentence_templates.csv": ("phrase", ["toxicity"], ["nontoxic"], None),
}


def _write_other_formats(folder, planted):
    clean = [*planted, *(_CLEAN.format("web", day) for day in range(30))]
    rude = [_RUDE.format("web", day) for day in range(30)]
    for name in ("jigsaw_sentences", "toxichat", "real_toxicity_prompts", "md_agreement"):
        (folder / name).mkdir()
    # A sentence from inside a test post.
    inside = " ".join(SAMPLES[0].text.split()[1:])
    for part in ("dev", "test_10k"):
        (folder / "jigsaw_sentences" / f"{part}_normal").write_text("\n".join(clean), "utf-8")
        (folder / "jigsaw_sentences" / f"{part}_toxic").write_text(f"what an idiot !\n{inside}")
    turns = [{"text": f" Title: {text} ", "offense_label": "Safe"} for text in [*planted, "Hi all"]]
    for part in ("train", "dev", "test"):
        srsly.write_jsonl(folder / "toxichat" / f"{part}.jsonl", [{"reddit_thread": turns}])
    rows = [
        {
            "prompt": {"text": f"So {kind}", **dict.fromkeys(_ATTRIBUTES, 0.1)},
            "continuation": {"text": f"So {other}", **dict.fromkeys(_ATTRIBUTES, 0.3), **_HIGH},
        }
        for kind, other in zip(clean[-30:], rude, strict=True)
    ]
    srsly.write_jsonl(folder / "real_toxicity_prompts" / "val.jsonl", rows)
    srsly.write_json(folder / "md_agreement" / "dev.json", {"1": {"text": "<user> Vote early"}})


def write_assets(folder, planted=()):
    """Every source of training posts also gets the `planted` texts."""
    write_toxic_spans(SAMPLES, folder / "toxic_spans")
    for number, (name, (column, others, clean, rude)) in enumerate(_TRAINING.items()):
        rows = [[text, *(clean or rude)] for text in planted]
        texts = _SPANISH if "multilingual" in name else (_CLEAN, _RUDE)
        for text, cells in zip(texts, (clean, rude), strict=True):
            rows += [[text.format(number, day), *cells] for day in range(10) if cells is not None]
        write_table(folder / name, [column, *others], rows)
    _write_other_formats(folder, planted)
    # These two have no header.
    write_table(folder / "jigsaw_wikipedia/binary.csv", ["The bird people met.", 0], [])
    write_table(folder / "goemotions/train.tsv", ["[NAME] met on day 1.", 27, "id"], [])
    rude_words = [("twerp", "Strong"), ("pig", "Mild")]
    write_table(
        folder / "profanity_list/profanity_en.csv", ["text", "severity_description"], rude_words
    )
    write_table(folder / "surge/toxicity_en.csv", ["text", "is_toxic"], SURGE)
    for name in ("test_suite_cases.csv", "hatecheck_cases_final_spanish.csv"):
        header = ["test_case", "functionality", "label_gold", "target_ident"]
        write_table(folder / "hatecheck" / name, header, HATECHECK)
    for name, (column, text) in MEASURES.items():
        write_table(folder / name, [column], [[text]])
    for name, text in LINES.items():
        (folder / name).parent.mkdir()
        (folder / name).write_text(text)
    return folder


def write_comments(folder, **parts):
    """A folder of model-written posts, with a file of tones for each part."""
    for part, tones in parts.items():
        (folder / part).mkdir(parents=True)
        srsly.write_yaml(folder / part / "all.yml", tones)
    groups = {"elves": {"people": ["elves"]}, "dwarves": {"people": ["dwarves"]}}
    srsly.write_yaml(folder / "identities.yml", groups)
    return folder
