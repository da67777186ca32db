"""Stars: Gauss-Newton on the hidden ratings' squared errors, and then the noise and the range.

A prediction is linear in the shown stars: it is its prior mean, plus A times the shown ratings'
distances from theirs. So its slope on the weight of any term t is t(hidden) − A t(shown), and on a
group's log scale it is twice the same, with the group's fitted part for t.
"""

import numpy as np

from mftui.engine.stars import ROLE_SCALES, baseline_terms, noise_terms
from tests.benchmarks.fitting.coefficients import expansion, shares, tastes, values_of, with_values

COVERAGE = 0.8
MOST_HIDDEN = 300
PENALTY = {"stars": 2e-5, "log scales": 2e-5}  # toward the start
GROUPS = ("audience", "tags", "niches", "genres", "year", "novelty", "origin", "runtime")
SCALED = (*GROUPS, "rating", "votes", "lovers", "level", "drift", "author", "cast", "series")
START = {
    "stars": {
        "offset": {"facts": -1},
        "rating": {"facts": 0.5},
        "crowd's shift": {"facts": -0.7},
        "familiarity": {},
    },
    "log scales": {name: {"always": -2.2} for name in SCALED}
    | {"design": {"both, facts": -0.4}, "scatter": {"facts": -0.3}},
    "log noise": {"constant": {"facts": np.log(0.5)}, "crowd's noise": {"facts": -1}},
    "log range": {"width": {}},
}
OF_FACTS = ("origin", "runtime", "author", "cast", "tags", "series")
NAMED = ("favourite", "favourite's surprise")
RANGE = (
    "both",
    "facts",
    "facts, size",
    "facts, dated",
    "facts, short",
    "favourites",
    "facts, favourites",
)
DIARIES = 1.7  # times their share: they are whole histories, where a panel's are samples


def free_coefficients(terms):
    chosen = [name for name in terms if "chosen" in name]
    stars = [(name, "facts") for name in terms if name not in (*chosen, *NAMED, "offset")]
    stars += [(name, "facts, size") for name in ("residual", "crowd's shift")]
    stars += [
        (name, each) for name in chosen for each in ("both, facts", "both, facts, favourites")
    ]
    stars += [("chosen lovers", "both")]
    stars += [(name, each) for name in NAMED for each in ("favourites", "facts, favourites")]
    scales = [(name, "always") for name in SCALED]
    scales += [(name, "facts") for name in SCALED if name not in OF_FACTS]
    scales += [("design", "both, facts"), ("design", "both, facts, size")]
    scales += [(name, "facts, size") for name in ("audience", "author", "cast", "genres", "level")]
    return {"stars": stars, "log scales": scales}


def hidden_of(case, taste):
    hidden = case.hidden.head(MOST_HIDDEN)
    films = taste.placement.films(hidden["row"].to_numpy(), taste.person.history.now)
    return films, hidden["stars"].to_numpy()


def slopes(stars, films):
    """Of each prediction, by part and name."""
    model, rated, found = stars.model, stars.rated, stars.posterior
    n, both = len(rated), (rated, films)
    design = np.zeros((n + len(films), stars.design.shape[1]), np.float32)
    today = stars.design_of(films)
    design[:n], design[n:, : today.shape[1]] = stars.design, today
    table = np.vstack([each.table for each in both])
    credits = model.placement.credits(np.concatenate([each.rows for each in both]))
    makers, _ = model.makers(credits).compact()
    sparse = np.zeros((len(design), makers.n_makers), np.float32)
    sparse[np.arange(len(design)), makers.makers] = makers.shares
    is_shared = sparse[:n].any(axis=0) & (np.bincount(makers.makers.ravel()) > 1)
    whole = np.hstack([design, sparse[:, is_shared]])
    kernel = whole @ whole[:n].T
    noise = model.noise(rated) + (makers.shares**2 * ~is_shared[makers.makers]).sum(axis=0)[:n]

    on_rated, on_hidden = (baseline_terms(each) for each in both)
    terms = {name: np.concatenate([on_rated[name], on_hidden[name]]) for name in on_rated}
    terms |= {name: table @ each[:-1] + each[-1] for name, each in stars.prior_terms().items()}
    terms |= {name: np.pad(each, (0, len(films))) for name, each in stars.rating_terms().items()}
    terms["familiarity"][n:] = stars.familiarity(films)
    groups = [*np.array(model.placement.groups)[model.scales > 0], "level"]
    groups = np.array(groups + ["drift"] * (design.shape[1] - len(groups)))
    parts = {group: design @ (found.weights * (groups == group)) for group in np.unique(groups)}
    for role, scale in model.role_scales.items():
        part = credits.weighted(**{role: scale}).times(found.maker_weights)
        parts[ROLE_SCALES[role]] = parts.get(ROLE_SCALES[role], 0) + part
    columns = np.column_stack([*terms.values(), *(2 * part for part in parts.values())])
    columns = columns.astype(np.float32)
    duals = np.linalg.solve(kernel[:n] + np.diag(noise).astype(np.float32), columns[:n])
    left = columns[n:] - kernel[n:] @ duals
    return {
        "stars": (list(terms), left[:, : len(terms)]),
        "log scales": (list(parts), left[:, len(terms) :]),
    }


def step_means(cases, tables):
    free, gradient, hessian = None, 0, 0
    for case, share, taste in zip(cases, shares(cases), tastes(cases, tables), strict=True):
        (films, truth), stars = hidden_of(case, taste), taste.person.stars
        found = slopes(stars, films)
        free = free or free_coefficients(found["stars"][0])
        jacobian = np.hstack(
            [
                left @ expansion(free[part], names, stars.conditions)
                for part, (names, left) in found.items()
            ]
        )
        errors = stars.expected(films) - truth
        # A person's RMSE is what is judged, so those who are hard to predict count for less.
        weight = (
            share * (DIARIES if case.diary else 1) / len(truth) / np.sqrt(np.mean(errors**2) + 0.1)
        )
        gradient, hessian = (
            gradient + weight * errors @ jacobian,
            hessian + weight * jacobian.T @ jacobian,
        )
    now, start = (np.concatenate([values_of(t[p], free[p]) for p in free]) for t in (tables, START))
    penalties = np.concatenate([np.full(len(free[part]), PENALTY[part]) for part in free])
    step = np.linalg.solve(hessian + np.diag(3 * penalties), gradient + penalties * (now - start))
    values = np.split(now - step.clip(-0.6, 0.6), [len(free["stars"])])
    return tables | {
        p: with_values(tables[p], free[p], v) for p, v in zip(free, values, strict=True)
    }


def step_noise(cases, tables):
    """Fisher scoring on which of one person's films are the noisier, and the mean of their s²."""
    free = [(name, "facts") for name in ("crowd's noise", "unrated", "rating")]
    gradient, hessian, scatters = 0, 1e-3 * np.eye(len(free)), []
    cases = [case for case in cases if case.model.catalog.has_facts]
    for case, share, taste in zip(cases, shares(cases), tastes(cases, tables), strict=True):
        (films, truth), stars = hidden_of(case, taste), taste.person.stars
        ratios = ((stars.expected(films) - truth) / stars.margin(films)) ** 2
        terms = np.column_stack([noise_terms(films)[name] for name, _ in free])
        terms = (terms - terms.mean(axis=0)) * (share / len(truth)) ** 0.5
        gradient += (ratios / ratios.mean() - 1) @ terms * (share / len(truth)) ** 0.5
        hessian += terms.T @ terms
        scatters += [stars.posterior.scatter] * (len(case.shown) > 100)
    values = values_of(tables["log noise"], free) + np.linalg.solve(hessian, gradient)
    scales = tables["log scales"] | {"scatter": {"facts": float(np.log(np.mean(scatters)))}}
    return tables | {
        "log noise": with_values(tables["log noise"], free, values),
        "log scales": scales,
    }


def fit_range(cases, tables):
    """A quantile regression of the errors' logs, so that each condition's ranges cover 80%."""
    free, tables = [("width", each) for each in RANGE], tables | {"log range": START["log range"]}
    logs, degrees = [], []
    for case, taste in zip(cases, tastes(cases, tables), strict=True):
        (films, truth), stars = hidden_of(case, taste), taste.person.stars
        logs.append(np.log(np.abs(stars.expected(films) - truth) / stars.margin(films) + 1e-6))
        degrees.append(expansion(free, ["width"], stars.conditions)[0])
    degrees, values, weights = np.array(degrees), np.zeros(len(free)), shares(cases)
    curvature = 0.4 * (degrees.T * weights) @ degrees + 1e-4 * np.eye(len(free))
    for _ in range(20):
        covered = np.array([np.mean(e <= w) for e, w in zip(logs, degrees @ values, strict=True)])
        values += np.linalg.solve(curvature, (weights * (COVERAGE - covered)) @ degrees)
    return tables | {"log range": with_values({}, free, values)}


def fit_stars(cases, tables):
    tables = step_noise(cases, step_means(cases, tables | START))
    for _ in range(3):
        tables = step_means(cases, tables)
    return fit_range(cases, step_noise(cases, tables))
