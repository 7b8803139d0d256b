"""Which uses a scan reports."""

from dataclasses import dataclass

from sumparts.config import check_range


@dataclass(frozen=True)
class ScanSettings:
    threshold: float = 0.5
    """The highest score of a phrase to report."""
    max_literal: float = 1.0
    """The highest `literal_here` of a use to report."""

    def __post_init__(self) -> None:
        check_range("threshold", self.threshold, 0, 1)
        check_range("max-literal", self.max_literal, 0, 1)
