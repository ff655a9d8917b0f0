"""A community's own tables, as training posts."""

from dataclasses import replace

from detox_spacy.corpora.graded import GradedPost, clean_post, marked_post
from detox_spacy.corpora.offensive import LabelledPost
from detox_spacy.corpora.posts import Post
from detox_spacy.labels import TOXIC

_SOURCE = "community"


def from_spans(post: Post) -> GradedPost:
    if not post.ranges:
        return clean_post(post.text, _SOURCE)
    spans = [(start, end, None) for start, end in post.ranges]
    return replace(marked_post(post.text, _SOURCE, spans), ranges=post.ranges)


def from_label(post: LabelledPost) -> GradedPost:
    if not post.offensive:
        return clean_post(post.text, _SOURCE)
    return GradedPost(post.text, _SOURCE, {TOXIC: 1.0})
