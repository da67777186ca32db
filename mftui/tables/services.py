"""The services whose exports are known. Each kind of file is one entry: a preset reading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mftui.tables.cells import RatingScale
from mftui.tables.roles import letters


@dataclass(frozen=True)
class Service:
    name: str
    # The header's columns, without case or punctuation, each as `name` or `name=role`. `a|b` means
    # either name, and `name?` is optional. A file may have other columns too, unless `is_exact`.
    header: str = ""
    scale: RatingScale | None = None
    holds: str | None = None  # What a row is, if it has neither a rating nor a status.
    files: str = ""  # A pattern for the paths to read in the service's zip or folder.
    episodes: str = ""  # A pattern for the titles that are episodes'.
    is_exact: bool = False
    is_source: bool = True  # False for a format that many different tools write.
    has_html: bool = False  # True if the notes are HTML.
    has_series_ids: bool = False  # Each series and episode has an IMDb id of its own.
    has_any_scale: bool = False  # True if members choose their own top within the scale.

    def columns(self, names: Sequence[str]) -> dict[str, str] | None:
        """The role of each of its columns, "" for none. None if the header is not this one's."""
        written = {letters(name): name for name in reversed(names)}
        found: dict[str, str] = {}
        for word in self.header.split():
            spellings, _, role = word.partition("=")
            if named := [written[s] for s in spellings.rstrip("?").split("|") if s in written]:
                found[named[0]] = found.get(named[0]) or role
            elif not spellings.endswith("?"):
                return None
        others = (name for name in names if name not in found and not name.startswith("unnamed "))
        return None if self.is_exact and any(others) else found


_FIVE, _TEN, _HUNDRED = RatingScale(5), RatingScale(10), RatingScale(100)
_IMDB = (
    "const=imdb_id title?=title originaltitle?=original_title year?=year created?=listed_on "
    "yourrating|yourated?=rating daterated|dateadded?=date titletype?=type"
)
_LETTERBOXD = "date?=date name=title year=year rating?=rating"
_DIARY = "watcheddate?=seen_on rewatch?=rewatch tags?=tags review?=note"
_FILM = "movietitle?=title movieyear?=year movieidsimdb?=imdb_id movieidstmdb?=tmdb_id"
_TRAKT = "rating?=rating ratedat?=date watchedat|lastwatchedat?=seen_on"
_TRAKT_JSON = f"movieidsimdb|showidsimdb|episodeidsimdb {_FILM} type?=type {_TRAKT}"
_TRAKT_CSV = f"traktrating type=type title=title year=year imdbid?=imdb_id tmdbid?=tmdb_id {_TRAKT}"
_TRAKT_FILES = (
    r"(.*/)?(ratings-movies|watched-movies|(watched-)?history(-movies)?"
    r"|(lists-)?(watchlist|favorites)(-movies)?|hidden-recommendations|(lists-)?list-.+)(-\d+)?"
    r"\.json"
)
_NETFLIX_EPISODE = (
    r": ((Limited |Mini-?)?Series?|Season|Year|Parte?|Volume|Book|Chapter|Collection|Staffel|Teil"
    r"|Saison|Partie|Temporada|Stagione|Seizoen|Sezon|Säsong)( \w+)?: "
    r"|: Episode \d+$|: .* \d+: .*: |\((?i:[eé]pisod\w+|folge|aflevering|odcinek|avsnitt) \d+\)$"
)

PLAIN = Service("a plain table")
NETFLIX_HISTORY = Service(
    "Netflix", "title=title date=seen_on", holds="watched", episodes=_NETFLIX_EPISODE, is_exact=True
)
# A file is read as the first service whose header fits.
SERVICES = (
    Service(
        "mftui's recommendations",
        "movieid=movie title=title year=year low high stars|predicted imdbid?=imdb_id",
    ),
    Service("IMDb", f"{_IMDB} position|created", _TEN, "watchlist", has_series_ids=True),
    Service("IMDb", f"{_IMDB} yourrating|yourated|titletype", _TEN, has_series_ids=True),
    Service(
        "Letterboxd",
        f"{_LETTERBOXD} letterboxduri=entry watcheddate {_DIARY}",
        _FIVE,
        "watched",
        files=r"(diary|reviews)\.csv",
        has_html=True,
    ),
    Service(
        "Letterboxd",
        f"{_LETTERBOXD} letterboxduri=address",
        _FIVE,
        files=r"(ratings|watched|watchlist|likes/films)\.csv",
    ),
    Service(
        "Letterboxd",
        "position=position name=title year=year url=address description=note",
        holds="list",
        files=r"lists/[^/]*\.csv",
        has_html=True,
    ),
    Service(
        "Letterboxd",  # a member's feed
        "guid=entry filmtitle=title filmyear?=year watcheddate?=seen_on memberrating?=rating "
        "rewatch?=rewatch memberlike?=liked movieid?=tmdb_id tvid?=episode description?=note",
        _FIVE,
        "watched",
        has_html=True,
    ),
    Service(
        "Letterboxd's import format",
        "imdbid|tmdbid|letterboxduri|rewatch watcheddate|review imdbid?=imdb_id tmdbid?=tmdb_id "
        "title?=title year?=year rating|rating10?=rating rating10?=other_rating directors? "
        f"letterboxduri? {_DIARY}",
        holds="watched",
        is_exact=True,
        is_source=False,
        has_html=True,
    ),
    Service(
        "Simkl",
        f"section=type status=status userrating=rating {_FILM} userratedat?=date "
        "lastwatchedat?=seen_on addedtowatchlistat?=listed_on",
        _TEN,
        files=r"simklbackup.*\.json",
    ),
    Service(
        "Simkl",
        "simklid title=title type=type year=year watchlist=status watcheddate?=seen_on "
        "rating?=rating memo?=note tmdb?=tmdb_id imdb?=imdb_id",
        _TEN,
    ),
    *(
        Service("Trakt", f"{header} {more}", _TEN, holds, _TRAKT_FILES)
        for header in (f"{_TRAKT_JSON} showtitle?=episode", _TRAKT_CSV)
        for more, holds in (
            ("listedat=listed_on rank?=position notes?=note", "watchlist"),
            ("watchedat=seen_on action id=entry", "watched"),
            ("hiddenat=date", "hidden"),
            ("", None),
        )
    ),
    Service(
        "TMDb",
        "tmdbid=tmdb_id imdbid=imdb_id type=type name=title releasedate=released rating "
        "yourrating=rating daterated=date",
        _TEN,
        "watchlist",
    ),
    Service(
        "Yamtrack",
        "mediaid=tmdb_id source=id_source mediatype=type title=title score=rating status=status "
        "enddate?=seen_on notes?=note",
        RatingScale(10, 0),
    ),
    Service(
        "TV Time",
        "uuid type=status entitytype=type moviename=title releasedate?=released userid? "
        "createdat=date watchdate?=seen_on seriesname?=episode",
        files=r"tracking-prod-records\.csv",
    ),
    Service(
        "iCheckMovies",
        "title=title year=year imdburl=imdb_id checked=seen favorite=liked disliked "
        "watchlist=listed",
    ),
    *(
        Service("Netflix", header, _FIVE, holds, rf"(.*/)?{file}\.csv", _NETFLIX_EPISODE)
        for file, holds, header in (
            (
                "content_interaction/ratings",
                None,
                "profilename=user titlename=title starvalue=rating thumbsvalue=thumb "
                "eventutcts?=date",
            ),
            (
                "viewingactivity",
                "watched",  # Only trailers and the like have a supplemental type.
                "profilename=user starttime=seen_on duration?=played title=title "
                "supplementalvideotype?=episode",
            ),
            ("mylist", "watchlist", "profilename=user titlename=title utctitleadddate=date"),
        )
    ),
    NETFLIX_HISTORY,
    Service(
        "movielens.org",
        "movieid=movielens_id imdbid=imdb_id tmdbid=tmdb_id rating?=rating averagerating "
        "title=title",
        _FIVE,
        "watchlist",
    ),
    Service(
        "Criticker",
        "score|rating=rating filmname=title year=year daterated=date datewatched?=seen_on "
        "imdbid=imdb_id",
        _HUNDRED,
        has_any_scale=True,
    ),
)
EXPORTED_FILES = re.compile("|".join(service.files for service in SERVICES if service.files))

_HOLDS_BY_NAME = {
    "list": r"^lists/.*\.csv|^lists[-/]list-.*\.json",
    "watchlist": r"(watch|wish).?list|to.?(watch|see)|(un|not.?)(watched|seen)",
    "watched": r"watched|(?<![a-z])seen(?![a-z])",
    "liked": r"^likes/films|favorites.*\.json",
}


def recognise(names: Sequence[str]) -> tuple[Service, dict[str, str]]:
    """Find the service that wrote this header, and the role of each of its columns."""
    for service in SERVICES:
        if (columns := service.columns(names)) is not None:
            return service, columns
    return PLAIN, {}


def holds_by_name(file: str) -> str | None:
    """What a file holds, by its name: several of a service's files can share a header."""
    name = re.sub(r"^.*/(?=lists/list-)|^(?!likes/|lists/).*/", "", file.lower())
    return next((holds for holds, words in _HOLDS_BY_NAME.items() if re.search(words, name)), None)
