import django
import pytest
from django.conf import settings

from examples import django_form
from examples.django_form import CommentForm


@pytest.fixture(autouse=True)
def project(moderator, monkeypatch):
    if not settings.configured:
        settings.configure()
        django.setup()
    monkeypatch.setattr(django_form, "get_moderator", lambda: moderator)


def test_a_civil_comment_is_valid():
    assert CommentForm({"name": "Ann", "comment": "Thanks for the photo"}).is_valid()


def test_each_field_names_its_words_once():
    comment = "You idiot, thanks for the photo, moron, see you on Tuesday, idiot"
    assert CommentForm({"name": "shit", "comment": comment}).errors == {
        "name": ["This may hurt someone. Please change “shit”."],
        "comment": ["This may hurt someone. Please change “idiot”, “moron”."],
    }


def test_the_words_stay_text_in_the_page():
    page = CommentForm({"name": "Ann", "comment": "Hello 100%s <b> hello"}).as_div()
    assert "Please change “100%s &lt;b" in page
    assert "<b>" not in page


@pytest.mark.parametrize("comment", ["Спасибо за прекрасную фотографию", "a" * 100_001], ids=len)
def test_a_comment_that_cannot_be_read_is_not_taken_for_civil(comment):
    assert CommentForm({"name": "Ann", "comment": comment}).has_error("comment", "unread")
