"""The counts that a scan reports."""

from collections import Counter

from .records import Scanned

_SHOWN_ERRORS = 5


class Summary:
    def __init__(self) -> None:
        self.rows = self.toxic = self.failed = 0
        self.first_errors: list[str] = []
        self.span_types: Counter[str] = Counter()

    def add(self, scanned: Scanned) -> None:
        self.rows += 1
        if isinstance(result := scanned.outcome, str):
            self.failed += 1
            if len(self.first_errors) < _SHOWN_ERRORS:
                self.first_errors.append(str(scanned.error))
        elif result["toxic"]:
            self.toxic += 1
            self.span_types.update(span["label"] for span in result["spans"])
