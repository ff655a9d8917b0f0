"""From the sources' posts to the files that `spacy train` reads."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from shutil import rmtree

import srsly
from spacy.util import minibatch

from detox_spacy.corpora.docs import write_corpus
from detox_spacy.corpora.graded import GradedPost
from detox_spacy.labels import TOXIC
from detox_spacy.text.duplicates import duplicate_key

from .corpora.cuts import cut_posts
from .corpora.sources import FOREIGN, SPANISH, Sources
from .corpora.words import count_words, find_harmless, read_word_list
from .corpora.written import read_glossary, read_identities
from .labelling import filling
from .labelling.teachers import ask_pipeline
from .settings import Settings

# The reader holds one file at a time, and shuffles within it.
_POSTS_A_FILE = 10_000
# The source whose posts are single words and fixed phrases.
_LONE_WORDS = {"en": "rude_words", "es": "model_written_spanish_words"}


def split_languages(posts: Sequence[GradedPost]) -> list[list[GradedPost]]:
    """The Spanish posts, and the English ones."""
    english = [post for post in posts if post.source not in FOREIGN]
    return [[post for post in posts if post.source in SPANISH], english]


def write_training_set(
    sources: Sources,
    settings: Settings,
    output: Path,
    *,
    scores: Path,
    teacher: str,
    random: Random,
    gpu_id: int,
) -> int:
    """Write train/, words.json and variants.json, and return the number of posts."""
    teachers, held_out = settings.teachers, sources.held_out
    words = count_words(split_languages(sources.train), settings.language)
    words["slurs"] = read_word_list(settings.slurs)
    slurs = list(filter(str.isalpha, words["slurs"]))
    # The normalizer undoes the disguises of rude words.
    words["rude"] = list(dict.fromkeys(words["rude"] + slurs))
    general = (post for post in sources.train if post.source in teachers.regression_sources)
    posts = [*sources.train, *cut_posts(general, teachers.cuts, held_out)]
    posts = filling.grade_all(list(filling.choose_posts(posts, teachers)), teachers, scores, gpu_id)
    posts = filling.mark_words(posts, teachers)
    if teacher:
        posts = list(map(filling.blend, posts, ask_pipeline(teacher, [p.text for p in posts])))
    posts = [post for post in posts if TOXIC in post.cats]

    is_english, folder = settings.language == "en", settings.written[-1]
    lone_words = [post for post in posts if post.source == _LONE_WORDS[settings.language]]
    lists = {
        **find_harmless(split_languages(posts)[is_english]),
        "rude": slurs + [post.text for post in lone_words if post.is_toxic],
        "identities": read_identities(folder),
        "glossary": read_glossary(folder),
        "held_out": sorted(map(duplicate_key, held_out)),
    }
    srsly.write_json(output / "variants.json", lists)
    srsly.write_json(output / "words.json", words)
    if not is_english:
        posts = [post if post.source in FOREIGN else replace(post, language="en") for post in posts]
    rmtree(output / "train", ignore_errors=True)
    for i, part in enumerate(minibatch(random.sample(posts, len(posts)), _POSTS_A_FILE)):
        write_corpus(part, output / "train" / f"{i:03}.spacy")
    return len(posts)
