"""Releases a language model's streamed reply a sentence at a time, and stops at a toxic one.

OPENAI_API_KEY=... python examples/stream_guard.py MODEL PROMPT
"""

import re
import sys
from collections.abc import Iterable, Iterator

from openai import OpenAI

from detox_spacy import Moderator

# The space after it tells a full stop from a decimal point.
SENTENCE_END = re.compile(r"""[.!?…]["'”’)*_]*\s|[\n。！？]""")
# Text without punctuation must not be held back for ever.
LONGEST_SENTENCE = 500


class Withheld(Exception):
    """The rest of the reply is toxic, or could not be read."""


def in_sentences(chunks: Iterable[str]) -> Iterator[str]:
    held = ""
    for chunk in chunks:
        held += chunk
        while (end := SENTENCE_END.search(held, 0, LONGEST_SENTENCE)) or held[LONGEST_SENTENCE:]:
            cut = end.end() if end else held.rfind(" ", 0, LONGEST_SENTENCE) + 1 or LONGEST_SENTENCE
            yield held[:cut]
            held = held[cut:]
    if held:
        yield held


def guard(chunks: Iterable[str], moderator: Moderator) -> Iterator[str]:
    """Yields the text unchanged, until it raises Withheld."""
    previous = ""
    for sentence in in_sentences(chunks):
        if sentence.strip():
            # Calm text before it can hide a sentence's abuse, and abuse can span two sentences.
            for result in moderator.pipe([sentence, previous + sentence]):
                if result["toxic"] is not False:
                    raise Withheld(", ".join(result["reasons"]) or "it could not be read")
            previous = sentence
        yield sentence


def print_reply(client: OpenAI, moderator: Moderator, model: str, prompt: str) -> None:
    # Leaving this block closes the connection, so that the model stops writing.
    with client.chat.completions.create(
        model=model, messages=[{"role": "user", "content": prompt}], stream=True
    ) as stream:
        chunks = (choice.delta.content or "" for event in stream for choice in event.choices)
        try:
            for sentence in guard(chunks, moderator):
                # Control characters could command the terminal.
                print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", sentence), end="", flush=True)
        except Withheld as cause:
            print(f"[The rest is withheld: {cause}]", end="")
    print()


if __name__ == "__main__":
    print_reply(OpenAI(), Moderator(), *sys.argv[1:3])
