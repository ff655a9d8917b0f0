"""The labels of the shipped pipeline, besides "toxic"."""

TYPES = ("insult", "profanity", "identity_attack", "threat")
UNTYPED = "other"
SPAN_TYPES = (*TYPES, UNTYPED)
SEVERITY = "severity"
# A post whose "toxic" reaches this is toxic, in gold labels and predictions alike.
POST_CUTOFF = 0.5
