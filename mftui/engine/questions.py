"""Which film to ask a newcomer about next."""

import numpy as np

from mftui.engine.solver import Indices
from mftui.engine.taste import Posterior
from mftui.engine.watch import Watch

SHORTLIST = 500


def best_question(watch: Watch, posterior: Posterior, rows: Indices) -> int:
    """Of `rows`, the best by (the chance that they have seen it × what its rating would teach)."""
    seen = watch.by_company(posterior.rows, np.ones(len(posterior.rows)))
    if len(rows) > SHORTLIST:
        rows = np.sort(rows[np.argpartition(-seen[rows], SHORTLIST)[:SHORTLIST]])
    return int(rows[np.argmax(seen[rows] + np.log(posterior.lesson(rows) + 1e-6))])
