"""The ranks and numbers of passes that each `effort` setting stands for."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, replace

from mftui.engine.settings import AUTO, Value

LARGE, HUGE = 400_000, 3_000_000  # A crowd with more ratings than these is large, or huge.


@dataclass(frozen=True)
class Plan:
    factors: int  # factors + 1 bias is a multiple of 8, the width at which BLAS is quickest
    passes: int
    embedding: int  # how many of the SVD's directions are covariates in the sampler's priors
    svd_rank: int  # the rank of the SVD in audience.py
    svd_iterations: int
    # The sampler's noise, as a share of the posterior's standard deviation. A short run cannot
    # average all the noise away, so it predicts better with less noise.
    jitter: float = 1


# Each effort has a plan for a small, a large and a huge crowd. More ratings need fewer passes.
PLANS = {
    "preview": (Plan(7, 3, 16, 48, 1), Plan(15, 3, 24, 48, 1), Plan(15, 3, 24, 48, 1)),
    "quick": (Plan(31, 16, 48, 96, 1), Plan(23, 3, 32, 64, 1), Plan(23, 3, 32, 64, 1)),
    "normal": (Plan(31, 42, 48, 512, 2), Plan(39, 20, 64, 512, 2), Plan(47, 8, 64, 192, 2, 0.8)),
    "thorough": (Plan(47, 300, 64, 512, 3), Plan(63, 160, 64, 512, 3), Plan(63, 160, 64, 512, 3)),
}


def plan_for(settings: Mapping[str, Value], n_ratings: int) -> Plan:
    """The plan for this effort and crowd size, overridden by explicit `factors` or `passes`."""
    plan = PLANS[str(settings.get("effort", "quick"))][bisect_left((LARGE, HUGE), n_ratings)]
    stated = {name: settings.get(name, AUTO) for name in ("factors", "passes")}
    return replace(plan, **{name: int(value) for name, value in stated.items() if value != AUTO})
