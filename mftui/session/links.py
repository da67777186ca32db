"""A film's pages on other sites."""

import os
import re
import sys
import zoneinfo
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from mftui.film import Film

if sys.platform == "win32":
    import winreg

# JustWatch has a site for each country, with a path in its language.
_JUSTWATCH = {country: f"{country.lower()}/search" for country in ("CA", "IE", "AU", "NZ", "IN")}
_JUSTWATCH |= {country: f"{country.lower()}/Suche" for country in ("DE", "AT", "CH")}
_JUSTWATCH |= {"GB": "uk/search", "MX": "mx/buscar", "BR": "br/busca"}
_JUSTWATCH |= {"FR": "fr/recherche", "ES": "es/buscar"}


def links_to(film: Film) -> dict[str, str]:
    """Map each site's name to the film's URL there."""
    links = {}
    if film.imdb_id:
        links["IMDb"] = f"https://www.imdb.com/title/{film.imdb_id}/"
        links["Letterboxd"] = f"https://letterboxd.com/imdb/{film.imdb_id}/"
    if film.tmdb_id:
        links["TMDb"] = f"https://www.themoviedb.org/movie/{film.tmdb_id}"
    if film.title:
        path = _JUSTWATCH.get(_country(), "us/search")
        links["JustWatch"] = f"https://www.justwatch.com/{path}?q={quote(film.title, safe='')}"
    return links


def _country() -> str:
    """Return the person's country code from their locale, Windows's region or their time zone."""
    if locale := re.search("_([A-Z]{2})", os.environ.get("LC_ALL") or os.environ.get("LANG", "")):
        return locale[1]
    with suppress(OSError):
        if sys.platform == "win32":
            with winreg.OpenKey(
                winreg.HKEY_CURRENT_USER, r"Control Panel\International\Geo"
            ) as key:
                return str(winreg.QueryValueEx(key, "Name")[0])
        zone = os.environ.get("TZ") or os.path.realpath("/etc/localtime")
        for table in filter(Path.exists, (Path(folder, "zone.tab") for folder in zoneinfo.TZPATH)):
            for code, name in re.findall(r"(?m)^(\w\w)\t\S+\t(\S+)", table.read_text("utf-8")):
                if zone.endswith(name):
                    return str(code)
    return ""
