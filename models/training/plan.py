"""What a training run is to do. It is kept in the checkpoint, so that a resumed run goes on as it began."""

import math
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from ...core.records import Record

REFERENCE_RATE, REFERENCE_BATCH = 3e-3, 192
"""The shipped weights were trained with these."""
FINE_TUNING_SHARE = 0.2
MOST_WARM_UP_STEPS = 100
STEADY_BATCH = 32


class Plan(Record):
    format: Literal[1] = 1
    steps: Annotated[int, Field(ge=1, le=10_000_000)]
    batch: Annotated[int, Field(ge=2, le=1024)]
    side: Annotated[int, Field(ge=64, le=2048, multiple_of=32)] = 448
    seed: int = 0
    start: Path | None = Field(default=None, description="Weights to start from, or None for random ones.")
    size: Literal["n", "s"] = Field(default="n", description="Of a network that starts from random weights.")
    photos: Path | None = Field(default=None, description="Labelled photos, which fill half of each batch.")
    rate: Annotated[float, Field(gt=0, le=1)] | None = Field(default=None, description="The peak learning rate.")
    muon: bool = Field(default=False, description="Whether the hidden layers' filters learn by Muon, or by AdamW.")

    @property
    def keeps_statistics(self) -> bool:
        """A small batch would spoil the batch statistics that trained weights bring with them."""
        return self.start is not None and self.batch < STEADY_BATCH

    def rate_at(self, step: int) -> float:
        """A short warm-up, a plateau, then a cosine down to almost nothing."""
        usual = REFERENCE_RATE * math.sqrt(self.batch / REFERENCE_BATCH) * (FINE_TUNING_SHARE if self.start else 1)
        warm_up = min(1, (step + 1) / min(MOST_WARM_UP_STEPS, math.ceil(self.steps / 10)))
        decay = 0.02 + 0.98 * min(1, 1.3 * math.cos(step / self.steps * math.pi / 2) ** 2)
        return (self.rate or usual) * warm_up * decay
