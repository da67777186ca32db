"""Each film's countries, languages, genres, subjects, series and article, from Wikidata."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

import polars as pl

from mftui.data.facts import imdb, installing, store, wikimedia
from mftui.data.facts.claims import COLUMNS, ITEM_PROPERTIES, Claims
from mftui.data.facts.store import Facts
from mftui.progress import Progress
from mftui.text import plain

# The second address is being retired in the spring of 2027, and is used only if the first fails.
ENDPOINTS = ("https://query-next.wikidata.org/sparql", "https://query.wikidata.org/sparql")
TIMEOUT = 75  # seconds; the service may be silent for 60 while it runs a query
QUERIES_A_MINUTE = 30  # the rate limit; queries are also sent one at a time
AT_ONCE = 500  # films in a query
IN_ONE_RUN = 50_000  # the most films in a run: roughly those with 1,000 votes
# Install the results so far when the count of queries reaches each of these. The gaps grow because
# each install makes a running app update its model.
INSTALL_AFTER = (1, 4, 16, 64)
# After this many days a recent film is looked up again, as its entry may have grown.
ASK_AGAIN_DAYS = 30

# One query returns the items and their labels, so that each answer is usable alone. It groups by
# item before finding labels, since a country has hundreds, which would be filtered for each film.
_QUERY = """
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX schema: <http://schema.org/>
SELECT ?column ?value ?ids ?en ?mul ?code WHERE {
  {
    SELECT ?column ?value (GROUP_CONCAT(?id; SEPARATOR=" ") AS ?ids) WHERE {
      VALUES ?id { %s }
      ?film wdt:P345 ?id .
      %s
    } GROUP BY ?column ?value
  }
  OPTIONAL { ?value rdfs:label ?en FILTER (LANG(?en) = "en") }
  OPTIONAL { ?value rdfs:label ?mul FILTER (LANG(?mul) = "mul") }
  OPTIONAL { ?value wdt:P297 ?code }
}"""
_PATTERNS = {column: f"?film wdt:{name} ?value" for column, name in ITEM_PROPERTIES.items()} | {
    "follows": "?film wdt:P155 ?earlier . ?earlier wdt:P345 ?value",
    "article": "?page schema:about ?film ; schema:isPartOf <https://en.wikipedia.org/> ; "
    "schema:name ?value",
}
_VARIABLES = ("column", "value", "ids", "en", "mul", "code")
# Extracts an item's id from its URL. It does not match Wikidata's "unknown value".
_ITEM = r"/entity/(Q\d+)$"


def fetch_claims(facts: Facts, progress: Progress) -> None:
    """Look up the best-known films not yet looked up, or finish a run that was cut short."""
    claims, ids = installing.unfinished_claims() or (facts.claims, None)
    if ids is None:
        ids = _unasked(facts).head(IN_ONE_RUN)
    n_batches = -(-len(ids) // AT_ONCE)
    if n_batches:
        installing.keep_unfinished(claims, ids)
    try:
        for done in range(n_batches):
            replace(progress, label="Asking Wikidata").report(done / n_batches)
            claims |= ask_about(ids[:AT_ONCE].to_list(), progress)
            ids = ids[AT_ONCE:]
            # The app deletes this file when the user stops the run. Do not recreate it then.
            if store.unfinished_path().exists():
                installing.keep_unfinished(claims, ids)
            if done + 1 in INSTALL_AFTER:
                installing.install_claims(claims)
    finally:
        if claims is not facts.claims:
            installing.install_claims(claims)
    store.unfinished_path().unlink(missing_ok=True)


def _unasked(facts: Facts) -> pl.Series:
    titles = imdb.kept_titles(facts.frames, facts.year).join(facts.claims.table(), "id", "left")
    long_ago = date.today() - timedelta(ASK_AGAIN_DAYS)
    is_due = (pl.col("year") >= facts.year - imdb.RECENT_YEARS) & (pl.col("asked") < long_ago)
    due = titles.filter(pl.any_horizontal(pl.col(*ITEM_PROPERTIES).is_null()) | is_due)
    return due.sort("votes", "id", descending=True)["id"]


def ask_about(ids: Sequence[int], progress: Progress) -> Claims:
    """Look up films by IMDb number. Each gets one row, even if Wikidata has no item or several."""
    values = " ".join(f'"tt{number:07}"' for number in ids)
    parts = (
        f'{{ {pattern} BIND ("{column}" AS ?column) }}' for column, pattern in _PATTERNS.items()
    )
    form = {"query": _QUERY % (values, "\n      UNION ".join(parts))}
    found = wikimedia.ask(ENDPOINTS, form, _read_answer, progress, QUERIES_A_MINUTE, TIMEOUT)
    found = found.with_columns(
        item=pl.col("value").str.extract(_ITEM), label=pl.coalesce("en", "mul")
    )
    # If two countries have one code, the item whose id sorts first wins.
    named = found.drop_nulls(["item", "label"]).sort("item", descending=True)
    labels = dict(named.select("item", "label").rows())
    coded = named.select("code", "label").rows()
    codes = {code: label for code, label in coded if re.fullmatch("[A-Z]{2}", code or "")}
    return Claims(_by_film(found, ids), labels, codes)


def _read_answer(answer: Any) -> pl.DataFrame:
    rows = [
        [row[name]["value"] if name in row else None for name in _VARIABLES]
        for row in answer["results"]["bindings"]
    ]
    cells = [[cell and plain(cell) for cell in row] for row in rows]
    return pl.DataFrame(cells, dict.fromkeys(_VARIABLES, pl.String), orient="row")


def _by_film(found: pl.DataFrame, ids: Sequence[int]) -> pl.DataFrame:
    """Pivot the answer from one row per value to one row of COLUMNS per film."""

    def of(column: str, values: pl.Expr) -> pl.Expr:
        return values.filter(pl.col("column") == column).drop_nulls().unique().sort().alias(column)

    found = found.with_columns(pl.col("ids").str.split(" ")).explode("ids", empty_as_null=False)
    value = pl.col("value")
    # If a film has several articles, prefer a name like "Heat (1995 film)".
    articles = of("article", value)
    films = found.group_by(id=imdb.number("ids")).agg(
        *(of(column, pl.col("item")) for column in ITEM_PROPERTIES),
        of("follows", imdb.number(value)).first(),
        articles.sort_by(~articles.str.contains("film"), maintain_order=True).first(),
    )
    rows = pl.DataFrame({"id": ids}, {"id": pl.Int32}).join(films, "id", "left")
    rows = rows.with_columns(pl.col(*ITEM_PROPERTIES).fill_null([]), asked=date.today())
    return rows.select(*COLUMNS).sort("id")
