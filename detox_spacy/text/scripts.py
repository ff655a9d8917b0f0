"""Writing systems."""

# For a character class: the scripts that put no spaces between words, and Japanese's long vowel.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
