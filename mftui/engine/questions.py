"""Which film to ask a newcomer about next."""

import numpy as np

from mftui.engine.solver import Floats, Indices
from mftui.engine.taste import Posterior
from mftui.engine.watch import Watch


def worth_asking(watch: Watch, posterior: Posterior, skipped: Indices) -> Floats:
    """The log of (the chance that they have seen each film × what its rating would teach)."""
    seen = watch.by_company(posterior.rows, np.ones(len(posterior.rows)))
    return np.asarray(seen + np.log(posterior.lesson() + 1e-6))
