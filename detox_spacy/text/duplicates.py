"""When two texts count as the same post."""


def duplicate_key(text: str) -> str:
    """Copies of a post differ in spacing, punctuation and case, so those do not count."""
    return "".join(char for char in text.lower() if char.isalnum()) or text.strip()
