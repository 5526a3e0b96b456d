"""Where semicolons part a spreadsheet's fields, a comma may be the decimal point."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tui_rl.support.errors import InputError

_THOUSANDS = r"-?[1-9]\d{0,2}\.\d{3} *+$"
_DOUBTFUL = re.compile(rf"^ *+{_THOUSANDS}", re.M)
_DECIMAL = re.compile(rf"^ *+(?!{_THOUSANDS})[^.\n]*+\.", re.M)


@dataclass
class DecimalMarks:
    """1.000 is a thousand in such a file, unless its other numbers show that a point is decimal."""

    has_comma: bool = False
    has_point: bool = False
    doubt: InputError | None = None

    def with_points(
        self, cells: Sequence[str], blame: Callable[[str, int], InputError], are_small: bool = False
    ) -> list[str]:
        text = "\n".join(cells)
        self.has_comma |= "," in text
        if "." in text:
            self.has_point = self.has_point or are_small or bool(_DECIMAL.search(text))
            if not (self.doubt or are_small) and (found := _DOUBTFUL.search(text)):
                cause = (
                    f"this file has semicolons, so the point in {found[0].strip()} may mark "
                    "thousands. Write numbers with no separator between thousands, and decimals "
                    "with a comma."
                )
                self.doubt = blame(cause, text.count("\n", 0, found.start()))
        return text.replace(",", ".").split("\n")

    def check(self) -> None:
        """Once all the numbers have been seen."""
        if self.doubt and (self.has_comma or not self.has_point):
            raise self.doubt
