"""`sgd`: the textbook factorization, by stochastic gradient descent (Funk, 2006; Koren, Bell and
Volinsky, "Matrix Factorization Techniques for Recommender Systems", 2009).

It minimises Σ (r_ui − p_u·q_i)² + λ (‖p_u‖² + ‖q_i‖²) over the known ratings. For each in turn,
with e its error:

    p_u ← p_u + α (e q_i − λ p_u)        q_i ← q_i + α (e p_u − λ q_i)

Biases are two more columns, p_u = [..., b_u, 1] and q_i = [..., 1, b_i], whose ones never move.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mftui.engine.calibration import (
    BIAS_RIDGE,
    Calibration,
    calibrate,
    choose_panel,
    ridge_prior,
    solve_crowd,
)
from mftui.engine.fitted import Fitted, Problem, Units, dots
from mftui.engine.ratings import Ratings
from mftui.engine.solver import Floats, Indices, grouped
from mftui.engine.taste import Prior
from mftui.errors import MftuiError
from mftui.progress import Progress

START_DEVIATION = 0.03
TOLERANCE = 1e-5  # the fit has converged when a pass changes the error by less than this share
PANEL_JOINS = 0.75  # the validation panel joins the training after this share of the passes
RIDGES = np.geomspace(1, 64, 7)
ROUNDS_PER_CHECK = 1000


@dataclass(frozen=True, eq=False)
class Schedule:
    """The ratings in rounds. No round has a user or a movie twice, so updating a round at once
    equals updating its ratings one by one."""

    pairs: Indices  # ratings × 2: rows of the table, which holds the users and then the movies
    stars: Floats  # ratings
    bounds: Indices  # rounds + 1


@dataclass(frozen=True, eq=False)
class Descent:
    table: Floats  # (users + movies) × columns
    error: float  # the last pass's training RMSE
    converged: bool
    calibration: Calibration  # Its ridge is 0 until the validation users have joined the training.


def schedule(ratings: Ratings, progress: Progress) -> Schedule:
    """Put each rating in the first round after all previous ones by its user or of its movie."""
    count = len(ratings)
    # A topological sort: a rating follows its user's previous rating and its movie's.
    waits = np.zeros(count + 1, np.int8)
    followers = np.full((2, count), count, np.int32)
    for follower, labels in zip(followers, (ratings.users, ratings.movies), strict=True):
        order = grouped(labels)
        progress.check()
        same = np.diff(labels[order]) == 0
        follower[order[:-1][same]] = order[1:][same]
        progress.check()
        waits[order[1:][same]] += 1
    ready, rounds = np.flatnonzero(waits[:count] == 0).astype(np.int32), list[Indices]()
    while len(ready):
        if len(rounds) % ROUNDS_PER_CHECK == 0:
            progress.check()
        rounds.append(ready)
        freed = []
        for follower in followers:
            waiting = follower[ready]
            waits[waiting] -= 1
            waits[count] = 1  # Index `count` means "no follower", and must never become ready.
            freed.append(waiting[waits[waiting] == 0])
        ready = np.concatenate(freed)
    ratings = ratings.only(np.concatenate(rounds))
    pairs = np.column_stack([ratings.users, ratings.movies + ratings.n_users])
    return Schedule(pairs, ratings.stars, np.cumsum([0, *map(len, rounds)]))


def descend(
    table: Floats, plan: Schedule, mean: float, rates: Floats, penalty: float, progress: Progress
) -> float:
    """Run one pass, updating `table` in place. `rates` (2 × columns) is α for users and movies.

    Returns the RMSE, with each rating's error measured just before that rating's update.
    """
    errors = plan.stars - np.float32(mean)
    rates = rates[:, None, :]
    kept = 1 - rates * np.float32(penalty)
    for number, (start, stop) in enumerate(pairwise(plan.bounds)):
        if number % ROUNDS_PER_CHECK == 0:
            progress.check()
        rows, error = plan.pairs[start:stop].T, errors[start:stop]
        both = table.take(rows, axis=0)  # 2 × ratings × columns
        error -= np.vecdot(both[0], both[1])
        steps = both[::-1] * error[:, None]
        steps *= rates
        both *= kept
        both += steps
        table[rows] = both
    return float(np.sqrt(np.vecdot(errors, errors) / len(errors)))


class Sgd:
    """Trains `sgd`. Early passes leave out the "panel": users who validate a new user's ridge."""

    def __init__(self, problem: Problem) -> None:
        crowd, settings = problem.crowd, problem.settings
        ratings, self.progress = crowd.ratings, crowd.by_user.progress
        self.crowd, self.scale, self.n_users = crowd, problem.scale, ratings.n_users
        self.passes, self.seed, self.biases = (settings[s] for s in ("passes", "seed", "biases"))
        self.penalty, self.learning_rate = settings["regularization"], settings["learning_rate"]
        self.factors = min(settings["factors"], ratings.n_users, ratings.n_movies)
        self.mean = crowd.mean if self.biases else 0.0
        self.bias_ridge = BIAS_RIDGE if self.biases else None
        self.rates = np.full((2, self.factors + 2 * self.biases), self.learning_rate, np.float32)
        if self.biases:
            self.rates[0, -1] = self.rates[1, -2] = 0
        rng = np.random.default_rng(self.seed)
        self.panel = choose_panel(crowd.by_user.counts, rng)
        self.everyone = schedule(ratings.only(rng.permutation(len(ratings))), self.progress)
        stays = ~self.panel[self.everyone.pairs[:, 0]]
        bounds = self.everyone.bounds
        self.others = Schedule(
            self.everyone.pairs[stays],
            self.everyone.stars[stays],
            bounds - np.searchsorted(np.flatnonzero(~stays), bounds),
        )

    def begin(self) -> Descent:
        counts = np.concatenate([self.crowd.by_user.counts, self.crowd.by_movie.counts])
        rng = np.random.default_rng([self.seed, 1])
        table = START_DEVIATION * rng.standard_normal(
            (len(counts), self.rates.shape[1]), np.float32
        )
        table[counts == 0] = 0
        if self.biases:
            table[: self.n_users, -2:], table[self.n_users :, -2:] = (0, 1), (1, 0)
        return Descent(table, np.inf, False, Calibration(0, 0))

    def advance(self, state: Descent, number: int) -> Descent | None:
        joined = state.calibration.ridge > 0
        if state.converged and joined:
            return None
        if not joined and (state.converged or number >= PANEL_JOINS * self.passes):
            state, joined = self._admit_panel(state), True
        table = state.table.copy()
        plan = self.everyone if joined else self.others
        with np.errstate(over="ignore", invalid="ignore"):
            error = descend(table, plan, self.mean, self.rates, self.penalty, self.progress)
        if not (error < 2 * self.scale[1] and np.abs(table).max() < 1000):
            raise MftuiError(
                f"sgd diverged in pass {number + 1}: "
                f"try a learning rate below {self.learning_rate:g}"
            )
        return Descent(
            table, error, abs(state.error - error) < TOLERANCE * error, state.calibration
        )

    def predict(self, state: Descent, users: Indices, movies: Indices) -> Floats:
        return self.mean + dots(state.table, state.table, users, movies + self.n_users)

    def conclude(self, state: Descent) -> Fitted:
        if not state.calibration.ridge:
            state = self._admit_panel(state)
        mean_user = self._mean_user(state.table)
        prior = self._prior(state.table, state.calibration)
        units = self._units(state.calibration)
        users = (state.table[: self.n_users] - mean_user)[:, : len(units)] / units
        movies = state.table[self.n_users :][self.crowd.by_movie.counts > 0]
        sizes = np.sqrt(np.mean(movies**2, axis=0))
        # Adding 1 to column c of q_i adds units[c] to its design and mean_user[c] to its offset.
        movie_root = (
            np.column_stack([np.eye(len(mean_user), len(units)) * units, mean_user])
            * sizes[:, None]
        )
        return Fitted(
            prior,
            users,
            movie_root[self.rates[1] > 0].astype(np.float32),
            Units(units, mean_user[: len(units)], self.mean, "last" if self.biases else "none"),
            penalty=self._penalty(state.table),
        )

    def _penalty(self, table: Floats) -> float:
        """Sum λ (‖p_u‖² + ‖q_i‖²) over the ratings, without the columns that are fixed at 1."""
        squares, is_learnt = np.split(table**2, [self.n_users]), self.rates > 0
        counts = self.crowd.by_user.counts, self.crowd.by_movie.counts
        return float(self.penalty * sum(counts[s] @ squares[s] @ is_learnt[s] for s in (0, 1)))

    def _mean_user(self, table: Floats) -> Floats:
        return np.asarray(table[: self.n_users][~self.panel].mean(axis=0))

    def _parts(self, table: Floats) -> tuple[Floats, Floats]:
        """Each movie's stars for the mean user, and its factors."""
        movies = table[self.n_users :]
        offset = self.mean + movies @ self._mean_user(table)
        if not self.biases:  # An unrated movie has zero factors, so give it the mean, not 0 stars.
            offset[self.crowd.by_movie.counts == 0] = self.crowd.mean
        return offset, movies[:, : self.factors]

    def _prior(self, table: Floats, calibration: Calibration) -> Prior:
        return ridge_prior(*self._parts(table), self.bias_ridge, calibration, self.scale)

    def _units(self, calibration: Calibration) -> Floats:
        """The prior standard deviation of each learnt column of P."""
        ridges = [calibration.ridge] * self.factors + [BIAS_RIDGE] * self.biases
        return np.asarray(np.sqrt(calibration.noise / np.array(ridges, np.float32)))

    def _admit_panel(self, state: Descent) -> Descent:
        """Choose the ridge on the panel, then start the panel's users at their ridge solutions."""
        ratings, table = self.crowd.ratings, state.table.copy()
        panel = ratings.only(self.panel[ratings.users])
        rng = np.random.default_rng([self.seed, 2])
        ridges = RIDGES
        if not len(panel):
            spread = np.var(table[: self.n_users, : self.factors], axis=0).mean()
            ridges = np.array([0.5 / max(spread, 0.01)])
        calibration = calibrate(
            *self._parts(table), self.bias_ridge, ridges, self.crowd, self.panel, rng
        )
        factors = solve_crowd(self._prior(table, calibration), panel, self.progress)[self.panel]
        rows = np.flatnonzero(self.panel)
        table[rows] = self._mean_user(table)
        table[rows, : factors.shape[1]] += factors * self._units(calibration)
        return replace(state, table=table, calibration=calibration)
