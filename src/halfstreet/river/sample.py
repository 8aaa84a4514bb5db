"""A measurement over many spots."""

import math
import statistics
from dataclasses import dataclass


@dataclass(frozen=True)
class Sample:
    """A statistic is NaN if there are too few values for it."""

    values: tuple[float, ...]

    @property
    def mean(self) -> float:
        return statistics.fmean(self.values) if self.values else math.nan

    @property
    def median(self) -> float:
        return statistics.median(self.values) if self.values else math.nan

    @property
    def error(self) -> float:
        """The standard error of the mean."""
        count = len(self.values)
        return statistics.stdev(self.values) / math.sqrt(count) if count > 1 else math.nan

    def text(self, digits: int) -> str:
        if not self.values:
            return "-"
        error = f" ± {self.error:.{digits}f}" if len(self.values) > 1 else ""
        return f"{self.mean:z.{digits}f}{error}"
