"""The query and the two dials with which a person adjusts their recommendations."""

from dataclasses import dataclass, field

from mftui.errors import MftuiError
from mftui.search.query import Query


@dataclass(frozen=True)
class Steering:
    query: Query = field(default_factory=Query)
    gems: float = 0.0  # from -1, crowd-pleasers, to 1, hidden gems
    variety: float = 0.0  # from 0 to 1

    def __post_init__(self) -> None:
        if not -1 <= self.gems <= 1:
            raise MftuiError(f"gems must be from -1 to 1, not {self.gems:g}")
        if not 0 <= self.variety <= 1:
            raise MftuiError(f"variety must be from 0 to 1, not {self.variety:g}")

    def __bool__(self) -> bool:
        return bool(self.query or self.gems or self.variety)

    def dials(self) -> list[str]:
        end = "hidden gems" if self.gems > 0 else "crowd-pleasers"
        turned = {end: abs(self.gems), "variety": self.variety}
        return [f"{name} {share:.0%}" for name, share in turned.items() if share]
