"""The ways in which people write "toxic" and "clean" in a column of labels."""

from .rows import Row

# OFP, OFG and NOE are OffendES's. It counts swearing alone (NOE) as not offensive.
_TOXIC = "1,true,yes,toxic,offensive,OFP,OFG"
_OTHER = "0,false,no,clean,fine,ok,not toxic,non-toxic,not offensive,NOE"


def _fold(label: str) -> str:
    # A column of whole numbers is often saved as 1.0 and 0.0.
    return label.strip().casefold().removesuffix(".0")


def _split(labels: str) -> set[str]:
    return set(map(_fold, labels.split(","))) if labels else set()


class LabelNames:
    """Each class's labels, comma-separated. A class that names none has the usual ones."""

    def __init__(
        self, toxic: str = "", other: str = "", *, option: str = "--offensive-labels"
    ) -> None:
        self.option = option
        self.toxic = _split(toxic) or _split(_TOXIC) - _split(other)
        self.other = _split(other) or _split(_OTHER) - _split(toxic)
        if both := self.toxic & self.other:
            raise ValueError(f"{sorted(both)} cannot mean both toxic and not toxic.")

    def is_other(self, label: str) -> bool:
        return _fold(label) in self.other

    def read(self, row: Row, column: str) -> bool:
        value = row.verbatim(column)
        label = _fold(str(value))
        if label not in self.toxic | self.other:
            raise row.error(
                f"the label {value!r:.60} is unknown. The toxic labels are {sorted(self.toxic)} "
                f"and the others {sorted(self.other)}; name yours with {self.option} and "
                "--other-labels."
            )
        return label in self.toxic
