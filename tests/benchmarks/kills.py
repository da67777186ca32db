"""Kill the app many times while it rates, imports and trains.

python -m tests.benchmarks.kills [TIMES]
"""

import random
import sys
import tempfile
from pathlib import Path

from tests.kills import kill_once

if __name__ == "__main__":
    times, rng = int(sys.argv[1]) if sys.argv[1:] else 200, random.Random(0)
    activities = ["rating", "importing", "training"]
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        outcomes = [kill_once(home, "bundled", activities[n % 3], rng) for n in range(times)]
    imports = outcomes[1::3]
    lost, partial = sum(o.lost for o in outcomes), sum(o.partial for o in imports)
    print(f"{times} kills: {sum(o.shown for o in outcomes)} ratings shown as saved, {lost} lost")
    whole = sum(o.imported > 0 for o in imports) - partial
    absent = len(imports) - whole - partial
    print(f"{len(imports)} imports: {whole} whole, {absent} absent, {partial} in part")
    # Unless kills fall on both sides of an import's commit, they have not tested it.
    sys.exit(bool(lost or partial or not whole or not absent))
