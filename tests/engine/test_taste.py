import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mftui.engine.credits import ROLES, credits_of, ridge
from mftui.engine.taste import Prior, solve
from mftui.evaluation import metrics


def random_credits(rng, films, makers=12):
    """Some credits, and the same as a plain matrix."""
    credits = credits_of(rng.integers(0, makers, (len(ROLES), films)), makers)
    matrix = np.zeros((films, makers))
    np.add.at(matrix, (np.arange(films), credits.makers), credits.shares)
    return credits, matrix


def test_a_worked_example():
    """With unit prior and noise, one rating 2 above the offset is half believed."""
    design = np.array([[1.0], [-0.5]])
    taste = solve(design[:1], np.array([2.0]), np.ones(1))
    assert design @ taste.weights == pytest.approx([1, -0.5])
    assert taste.doubt(design) == pytest.approx([0.5, 0.125])


@given(st.integers(0, 99), st.integers(1, 30))
def test_the_mean_is_that_of_the_joint_normal_given_the_ratings(seed, n):
    rng = np.random.default_rng(seed)
    design, (credits, matrix) = rng.normal(0, 0.4, (40, 4)), random_credits(rng, 40)
    surprises, noise = rng.standard_normal(n), rng.uniform(0.3, 1, n)
    taste = solve(design[:n], surprises, noise, credits.take(slice(n)))
    covariance = design @ design[:n].T + matrix @ matrix[:n].T
    duals = np.linalg.solve(covariance[:n] + np.diag(noise), surprises)
    mean = design @ taste.weights + credits.times(taste.maker_weights)
    assert mean == pytest.approx(covariance @ duals, abs=0.01)


@pytest.mark.parametrize("spread", [0.3, 300])
def test_a_long_history_is_solved_as_exactly_under_any_prior(spread):
    rng = np.random.default_rng(0)
    design = np.tile(rng.normal(0, spread, (1000, 5)), 2).astype(np.float32)  # of half rank
    surprises, exact = rng.standard_normal(1000), design.astype(float)
    weights = np.linalg.solve(exact.T @ exact + np.eye(10), exact.T @ surprises)
    found = solve(design, surprises, np.ones(1000)).weights
    assert exact @ found == pytest.approx(exact @ weights, abs=1e-4)


def test_the_ridge_on_many_targets_is_the_plain_one():
    rng = np.random.default_rng(0)
    dense, (credits, matrix) = rng.standard_normal((50, 3)), random_credits(rng, 50)
    targets, whole = rng.standard_normal((50, 2)), np.hstack([dense, matrix])
    plain = np.linalg.solve(whole.T @ whole + np.eye(15), whole.T @ targets)
    assert np.vstack(ridge(dense, credits, targets, 1e-6)[:2]) == pytest.approx(plain, abs=1e-4)


def test_ranges_cover_four_fifths_of_ratings_drawn_from_the_model():
    rng = np.random.default_rng(0)
    design, noise, covered = rng.normal(0, 0.4, (30, 4)), rng.uniform(0.3, 1, 30), []
    for _ in range(300):
        stars = design @ rng.standard_normal(4) + rng.normal(0, noise**0.5)
        taste = solve(design[:10], stars[:10], noise[:10])
        margin = 1.2816 * np.sqrt(taste.scatter * (taste.doubt(design) + noise))
        covered.append((abs(design @ taste.weights - stars) <= margin)[10:])
    assert np.mean(covered) == pytest.approx(0.8, abs=0.03)


def test_ndcg_on_a_worked_example():
    lists, hidden = [["unseen", "loved", "dull"]], [{"loved": 5, "liked": 4, "dull": 2}]
    assert metrics.ndcg(lists, hidden) == pytest.approx((1 / np.log2(3)) / (1 + 1 / np.log2(3)))


@pytest.mark.parametrize(("rated", "length"), [(0, 0), (5, 1), (40, 1), (200, np.log(10))])
def test_a_short_history_counts_as_one_of_the_usual_length(rated, length):
    nothing = np.zeros((200, 1))
    prior = Prior(nothing[:, 0], nothing, nothing[:, 0], nothing, np.array([-2.0]), 0.5, 5, 1)
    assert prior.shift(np.arange(rated)) == pytest.approx([-2 * length])
