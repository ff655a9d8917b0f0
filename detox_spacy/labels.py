"""The names of the scores and efforts, and the default line between toxic and clean."""

TOXIC = "toxic"
OFFENSIVE = "offensive"
IDENTITY_ATTACK = "identity_attack"
THREAT = "threat"
TYPES = ("insult", "profanity", IDENTITY_ATTACK, THREAT)
UNTYPED = "other"
SPAN_TYPES = (*TYPES, UNTYPED)
SEVERE_TOXIC = "severe_toxic"
SEXUAL = "sexual"
# Scores of the whole post, which no span has as its type.
POST_ONLY = (SEVERE_TOXIC, SEXUAL)
POST_LABELS = (TOXIC, *TYPES, *POST_ONLY)
SEVERITY = "severity"
# For a piece: the post's "toxic", were this its highest piece. It shows where the abuse lies.
AS_POST = "as_post"
# A post whose "toxic" reaches this is toxic, in gold labels and predictions alike.
POST_CUTOFF = 0.5
FAST, BALANCED, FULL = EFFORTS = ("fast", "balanced", "full")
# Tells a span type of the user's own from any other score that a piece may have.
_OWN_TYPE = "type:"


def fold_type(name: str) -> str:
    """A type as people write it, such as "Identity attack", in the form of a label."""
    return "_".join(name.casefold().replace("-", " ").split())


def type_to_label(kind: str) -> str:
    """The piece label under which a span type is scored."""
    return kind if kind in SPAN_TYPES else _OWN_TYPE + kind


def label_to_type(label: str) -> str | None:
    if label in SPAN_TYPES:
        return label
    return label.removeprefix(_OWN_TYPE) if label.startswith(_OWN_TYPE) else None
