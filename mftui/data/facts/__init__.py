"""The facts: film metadata from IMDb and Wikidata, fetched, stored and joined to a data set."""
