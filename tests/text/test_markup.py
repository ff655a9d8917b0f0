"""Posts whose markup is named."""

import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detox_spacy import Moderator
from detox_spacy.text.markup import MARKUPS, PARTS, read_markup

from ..samples import any_markup


@pytest.mark.parametrize(
    ("markup", "skip", "text", "masked"),
    [
        ("html", [], "id<i>i</i>ot", "**<i>*</i>**"),
        ("html", [], "é id&#105;ot &amp;", "é ********** &amp;"),
        ("html", [], '<a href="/idiot">moron</a>', '<a href="/idiot">*****</a>'),
        ("html", [], "<td>you</td><td>idiot</td>", "<td>you</td><td>*****</td>"),
        ("html", [], "<you idiot> <![x]> <!-- moron", "<you *****> <![x]> <!-- *****"),
        ("html", [], "<q>idiot</q>", "<q>*****</q>"),
        ("html", ["quotes"], "<q>a <q>b</q> idiot</q> moron", "<q>a <q>b</q> idiot</q> *****"),
        ("html", ["code"], "<pre>kill</pre></pre>\nidiot", "<pre>kill</pre></pre>\n*****"),
        ("markdown", [], "😀 [idiot](http://moron.com)", "😀 [*****](http://moron.com)"),
        ("markdown", [], "id<b>i</b>ot, ~~moron~~", "**<b>*</b>**, ~~*****~~"),
        ("markdown", [], "> idiot\n\n`kill`", "> *****\n\n`****`"),
        ("markdown", [], "you m*r*n", "you *****"),
        ("markdown", [], "<http://a.com/idiot> a moron", "<http://a.com/idiot> a *****"),
        ("markdown", ["quotes"], "> > idiot\nkill\n\nmoron", "> > idiot\n****\n\n*****"),
        ("markdown", ["quotes"], "<blockquote>\n\nidiot\n\n</blockquote>", None),
        ("markdown", ["code"], "`kill` idiot\n```\nkill\n```", "`kill` *****\n```\nkill\n```"),
        ("markdown", ["links"], "[moron](/a) idiot.com", "[*****](/a) idiot.com"),
        ("markdown", [], "[Bob]: idiot", "[Bob]: *****"),
        ("html", [], '<img alt="idiot">', '<img alt="*****">'),
        (None, ["links", "mentions"], "@idiot u/moron http://a.b/idiot", None),
        (None, ["mentions"], "@me.idiot", "@me.*****"),
    ],
)
def test_masking_leaves_syntax_and_skipped_parts_whole(tiny_path, markup, skip, text, masked):
    result = Moderator(tiny_path, markup=markup, skip=skip)(text)
    assert (result["toxic"], result["masked"]) == (bool(masked), masked or text)


@pytest.mark.parametrize(
    ("skip", "text", "read"),
    [
        (["quotes"], "> nice game\nyou are an idiot", "you are an idiot"),
        (["quotes"], ">one\r\ntwo\r\n > three\r\nfour", "two four"),
        (["quotes"], "- > one\n  > two\nthree", "three"),
        (["quotes"], ">:( idiot", ":( idiot"),
        (["quotes"], "> <q>\n\nidiot\n\n> </q>", "idiot"),
        (["quotes"], "<blockquote>never closed", "never closed"),
        (["code"], "```you idiot\nand more", "you idiot and more"),
        (["code"], "```python\nkill\n```\nok", "ok"),
        (["code"], "```\nkill``` idiot", "idiot"),
        (["code"], "    you idiot", "you idiot"),
        (["code"], "Try:\n\n    kill", "Try:"),
        ([], "```you idiot", "you idiot"),
        ([], "[Bob]: idiot", "Bob idiot"),
        ([], '[Bob]: $hit "you moron"', "Bob $hit you moron"),
        ([], "[see][1]\n\n[1]: https://example.com/a", "see"),
        ([], '[see](https://example.com/a_(b) "you idiot")', "see you idiot"),
        ([], "[see](idiot) ![cat](cat.png)", "see idiot cat"),
        ([], "id[i](x)ot", "idiot"),
        ([], "1. one\n2. **two**", "one two"),
    ],
)
def test_markdown_hides_only_syntax_and_what_is_marked_as_skipped(skip, text, read):
    assert read_markup(text, "markdown", skip).view.text.split() == read.split()


@pytest.mark.parametrize("markup", MARKUPS)
@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("if a<b then you are a fucking idiot, and b>a", None),
        ("if a<q then idiot and b>a", None),
        ("a</b you idiot>", None),
        ('<img src="a.png" alt="you idiot">', "you idiot"),
        ('<a href="/a" class="b c" title=idiot>see</a>', "idiot see"),
        ('<b x="you idiot">see</b>', "you idiot see"),
        ('id<b title="x">i</b>ot', "idiot"),
        ("<details open>one</details><br/>two", "one two"),
    ],
)
def test_what_a_tag_could_show_is_read(markup, text, read):
    assert read_markup(text, markup, PARTS).view.text.split() == (read or text).split()


@pytest.fixture(scope="module", params=[(m, s) for m in MARKUPS for s in ((), PARTS)])
def moderator(request, tiny_path):
    markup, skip = request.param
    return Moderator(tiny_path, markup=markup, skip=skip, block=["😀"], foreign="pass")


@given(text=any_markup)
def test_offsets_are_those_of_the_original(moderator, text):
    result, inside, position = moderator(text), set(), 0
    for span in result["spans"]:
        assert position <= span["start"] < span["end"]
        assert text[span["start"] : span["end"]] == span["text"]
        inside.update(range(span["start"], position := span["end"]))
    pairs = enumerate(zip(text, result["masked"], strict=True))
    assert {i for i, (typed, shown) in pairs if typed != shown} <= inside


@given(any_markup, st.sampled_from(MARKUPS), st.sets(st.sampled_from(PARTS)))
def test_each_character_read_is_the_one_at_its_offset(text, markup, skip):
    view, _ = read_markup(text, markup, skip)
    for char, start, end in zip(view.text, view.starts, view.ends, strict=True):
        assert char in (text[start:end], "\n") or text[start] == "&"
    assert (np.diff(view.starts) >= 0).all()


def count_calls(work):
    """A measure of work that the machine's load does not change."""
    calls = []
    sys.setprofile(lambda *event: calls.append(None))
    try:
        work()
    finally:
        sys.setprofile(None)
    return len(calls)


@pytest.mark.parametrize("unit", ["> ", "<q>", "<b>a", "[a](", "*a _b ", "<a b=c ", "- ", "a||"])
def test_work_grows_no_faster_than_the_nesting(moderator, unit):
    small, large = (count_calls(lambda n=n: moderator(f"{unit * n}idiot")) for n in (100, 800))
    assert large < 9 * small
