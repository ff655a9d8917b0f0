"""A Django form that tells its user which words to change."""

from functools import cache

from django import forms
from django.core.exceptions import ValidationError

from detox_spacy import Moderator


@cache
def get_moderator() -> Moderator:
    """Loaded once in each process, and only when needed, so that `manage.py` starts quickly."""
    return Moderator()


def validate_civil(text: str) -> None:
    """For a form's field or a model's."""
    # Unlike a call, pipe gives a result for an over-long post too.
    (result,) = get_moderator().pipe([text])
    if result["toxic"] is None:
        raise ValidationError(
            "We could not check this. Please write in English, and not at great length.",
            code="unread",
        )
    if result["toxic"]:
        words = dict.fromkeys(f"“{span['text']}”" for span in result["spans"])
        raise ValidationError(
            "This may hurt someone. Please change %(words)s.",
            code="toxic",
            params={"words": ", ".join(words)},
        )


class CommentForm(forms.Form):
    name = forms.CharField(max_length=50, validators=[validate_civil])
    comment = forms.CharField(max_length=5_000, widget=forms.Textarea, validators=[validate_civil])
