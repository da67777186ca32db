"""`latent` and `hybrid`: Bayesian matrix factorization by Gibbs sampling.

    stars_ui = μ + b_u + b_i + p_u · q_i + noise of variance σ² s_u² s_i²
    [p_u, b_u] ~ N(Aᵀ z_u, s_u² Σ_p)        [q_i, b_i] ~ N(Bᵀ x_i, s_i² Σ_q)

z_u and x_i hold a row's log count and an embedding of who rated what; `hybrid` adds the movie's
features to x_i. A, B and both Σ are sampled too, so the model learns its own regularisation.
This is BPMF (Salakhutdinov and Mnih, 2008) with the side information of Macau (Simm et al., 2015).
"""

from dataclasses import dataclass

import numpy as np

from mftui.engine.average import Average, merged
from mftui.engine.biases import damped_biases, log_counts
from mftui.engine.embedding import embed, imputed
from mftui.engine.fitted import Fitted, Problem, dots, with_ones
from mftui.engine.sampling import Side, draw_prior, draw_rows, first_side, side_data
from mftui.engine.solver import Floats, Indices
from mftui.engine.taste import SCATTER_RATINGS, Prior, history

# Films' noise levels differ less than users' do, so it takes more ratings to move a film's.
MOVIE_SCATTER_RATINGS = 30.0
BURN_IN = 0.25  # This share of the sweeps, and at least two, are left out of the average.
# The factors of this many successive sweeps are averaged directly, since they hardly rotate.
WINDOW = 4


@dataclass(frozen=True, eq=False)
class Chain:
    users: Side
    movies: Side
    window: int  # how many sweeps the two sums below hold
    user_sum: Floats
    movie_sum: Floats
    average: Average


class Gibbs:
    def __init__(self, problem: Problem) -> None:
        crowd, audience, features = problem.crowd, problem.audience, problem.features
        by_user, by_movie, plan = crowd.by_user, crowd.by_movie, problem.plan
        self.crowd, self.mean, self.scale = crowd, crowd.mean, problem.scale
        self.passes, self.jitter, self.seed = plan.passes, plan.jitter, problem.settings["seed"]
        self.factors = min(plan.factors, len(by_user.counts), len(by_movie.counts))
        self.burn_in = max(int(plan.passes * BURN_IN), min(2, plan.passes - 1))
        directions = audience.vectors[:, : plan.embedding] * audience.scale[:, None]
        user_embedding, self.implicit = embed(by_user, by_movie.counts, directions)
        directions = user_embedding * history(by_user.counts)[0][:, None]
        movie_embedding, _ = embed(by_movie, by_user.counts, directions)
        self.movie_embedding = imputed(movie_embedding, features, by_movie.counts > 0)
        _, lengths = history(by_user.counts)
        self.usual_length = float(np.median(lengths))
        self.users = side_data(by_user, [lengths, user_embedding], SCATTER_RATINGS)
        covariates = [log_counts(by_movie.counts), self.movie_embedding, features]
        self.movies = side_data(by_movie, covariates, MOVIE_SCATTER_RATINGS)

    def begin(self) -> Chain:
        """Start the movies' factors from their embedding, which saves some sweeps."""
        user_biases, movie_biases = damped_biases(self.crowd, self.movies.covariates[:, :2], 1)
        rng = np.random.default_rng(self.seed)
        factors = 0.01 * rng.standard_normal((len(movie_biases), self.factors))
        start = self.movie_embedding[:, : self.factors]
        factors[:, : start.shape[1]] += 0.25 * start
        users = first_side(self.users, np.zeros((len(user_biases), self.factors)), user_biases)
        movies = first_side(self.movies, factors, movie_biases)
        average = self._factorization(users, movies, users.mean, movies.mean)
        return Chain(users, movies, 0, 0 * users.mean, 0 * movies.mean, average)

    def advance(self, chain: Chain, number: int) -> Chain:
        rng = np.random.default_rng([self.seed, number + 1])
        users = draw_rows(
            self.users, chain.users, self.movies, chain.movies, self.mean, self.jitter, rng
        )
        users = draw_prior(self.users, users, rng)
        movies = draw_rows(
            self.movies, chain.movies, self.users, users, self.mean, self.jitter, rng
        )
        movies = draw_prior(self.movies, movies, rng)
        window = chain.window + 1
        user_sum, movie_sum = chain.user_sum + users.mean, chain.movie_sum + movies.mean
        if number >= self.burn_in and (self.passes - 1 - number) % WINDOW:
            return Chain(users, movies, window, user_sum, movie_sum, chain.average)
        average = self._factorization(users, movies, user_sum / window, movie_sum / window)
        if number - window >= self.burn_in:
            importance = (self.movies.ratings.counts + 1).astype(np.float32)
            average = merged(chain.average, average, importance, 2 * (self.factors + 1))
        return Chain(users, movies, 0, 0 * user_sum, 0 * movie_sum, average)

    def predict(self, chain: Chain, users: Indices, movies: Indices) -> Floats:
        sums = chain.average
        return (sums.offset[movies] + dots(sums.users, sums.movies, users, movies)) / sums.count

    def conclude(self, chain: Chain) -> Fitted:
        """Build the result from the average, transformed so that a user's prior covariance is I."""
        sums = chain.average
        root = np.linalg.cholesky(sums.covariance / sums.count).astype(np.float32)
        whiten = np.linalg.inv(root).T / sums.count
        weights = sums.weights @ whiten
        prior = Prior(
            offset=sums.offset / sums.count,
            design=sums.movies @ root,
            noise=sums.noise / sums.count,
            implicit=self.implicit @ weights[1:],
            trend=weights[0],
            lowest=self.scale[0],
            highest=self.scale[1],
            usual_length=self.usual_length,
        )
        return Fitted(prior, sums.users @ whiten, self._movie_root(chain.movies, prior))

    def _factorization(
        self, users: Side, movies: Side, user_rows: Floats, movie_rows: Floats
    ) -> Average:
        """One factorization as an Average, scaled so that the users' second moment is I."""
        intercept, weights = users.weights[0], users.weights[1:]
        spread = weights.T @ self.users.gram[1:, 1:] @ weights / len(user_rows)
        root = np.linalg.cholesky(users.covariance + spread).astype(np.float32)
        whiten = np.linalg.inv(root).T
        design = with_ones(movie_rows[:, :-1])
        deviation = movies.sample - movie_rows
        factor_error = deviation[:, :-1] @ root[:-1]
        bias_error = deviation[:, -1] + deviation[:, :-1] @ intercept[:-1]
        noise = users.noise * users.scatter.mean() * movies.scatter
        return Average(
            count=1,
            offset=self.mean + movie_rows[:, -1] + design @ intercept,
            noise=noise + np.vecdot(factor_error, factor_error) + bias_error**2,
            movies=design @ root,
            users=(user_rows - intercept) @ whiten,
            weights=weights @ whiten,
            covariance=whiten.T @ users.covariance @ whiten,
        )

    def _movie_root(self, movies: Side, prior: Prior) -> Floats:
        """A square root of the movies' covariance in the prior's coordinates. Updates need it."""
        rows = with_ones(movies.mean).astype(np.float64)
        weighted = rows.T * self.movies.ratings.counts
        mapping = np.linalg.solve(
            weighted @ rows + 0.1 * np.eye(rows.shape[1]),
            weighted @ np.column_stack([prior.design, prior.offset - self.mean]),
        )
        rated = movies.mean[self.movies.ratings.counts > 0]
        centred = rated - rated.mean(axis=0)
        covariance = movies.covariance + centred.T @ centred / len(rated)
        return np.asarray(np.linalg.cholesky(covariance).T @ mapping[:-1], np.float32)
