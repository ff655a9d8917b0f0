"""Marks the toxic spans in the posts given as arguments, or in a few samples."""

import sys

import spacy

SAMPLES = [
    "Good article, but the author is an idiot.",
    "Only a moron would believe this st*pid plan.",
    "Thanks, that fixed it for me.",
]


def main(posts: list[str]) -> None:
    nlp = spacy.load("detox_spans")
    for doc in nlp.pipe(posts):
        spans = doc.spans["toxic"]
        # repr keeps a post's control characters away from the terminal.
        print(f"{doc.text!r}: toxic {doc.cats['toxic']:.2f}")
        for span in spans:
            place = f"{span.start_char}-{span.end_char}"
            print(f"  {place} {span.text!r} {span.label_} {span._.score:.2f}")
        if not spans:
            print("  no toxic span")


if __name__ == "__main__":
    main(sys.argv[1:] or SAMPLES)
