"""The objects that explain one person's predictions, by their parts and in sentences."""

from mftui.engine.evidence import Evidence, Maker
from mftui.engine.viewer import Viewer
from mftui.model.factorization import Factorization
from mftui.model.film_kinds import FilmKinds
from mftui.model.rated_films import RatedFilms
from mftui.model.star_reasons import Explainer
from mftui.model.why import Adviser


class Explanations:
    def __init__(self, crowd: Factorization, kinds: FilmKinds, person: Viewer) -> None:
        self._catalog, self.evidence = kinds.catalog, Evidence(person, crowd.dimensions)
        rated = RatedFilms(kinds.catalog, kinds.placement, person.history)
        has_biases = bool(crowd.settings.get("biases", True))
        self.explainer = Explainer(self.evidence, rated, self.name_of, has_biases)
        self.adviser = Adviser(self.evidence, rated, kinds, self.name_of)

    def name_of(self, maker: Maker) -> str:
        if maker.role != "series":
            return str(self._catalog.people[maker.who])
        return self._catalog.series.names[int(self._catalog.series.ids[maker.who])]
