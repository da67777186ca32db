"""Every page, and the tab that it is under. The header, the page bar and Back read this table."""

from typing import NamedTuple

TABS = {"browse": "Browse", "for_you": "For you", "yours": "Yours", "tune": "Tune"}
HOME = "picks"


class PageEntry(NamedTuple):
    view: str  # "module:Class" in mftui.ui.views; imported on first use, to keep launches short
    tab: str | None = None  # None for a page that a key or a link leads to
    title: str = ""  # the page's name in the bar under the tabs


PAGES = {
    "browse": PageEntry("browse:Browse", "browse"),
    "picks": PageEntry("for_you:ForYou", "for_you", "Picks"),
    "finds": PageEntry("for_you:ForYou", "for_you", "Finds"),
    "new": PageEntry("for_you:ForYou", "for_you", "New"),
    "ratings": PageEntry("yours:Yours", "yours", "Ratings"),
    "taste": PageEntry("taste:TasteView", "yours", "Taste"),
    "watchlist": PageEntry("lists:Watchlist", "yours", "Watchlist"),
    "diary": PageEntry("diary:DiaryView", "yours", "Diary"),
    "lists": PageEntry("lists:ListsView", "yours", "Lists"),
    "seen": PageEntry("yours:Yours", "yours", "Seen"),
    "hidden": PageEntry("yours:Yours", "yours", "Hidden"),
    "unmatched": PageEntry("yours:Yours", "yours", "Unmatched"),
    "settings": PageEntry("settings:Settings", "tune", "Settings"),
    "compare": PageEntry("compare:Compare", "tune", "Compare"),
    "axes": PageEntry("axes:Axes", "tune", "Axes"),
    "matrix": PageEntry("matrix:MatrixView", "tune", "Matrix"),
    "round": PageEntry("quick_round:QuickRound"),
    "similar": PageEntry("similar:Similar"),
    "person": PageEntry("person:PersonView"),
    "list": PageEntry("lists:NamedList"),
    "file": PageEntry("file_list:FileList"),
}


def pages_of(tab: str | None) -> dict[str, str]:
    """The titles of a tab's pages by name, in display order."""
    return {name: page.title for name, page in PAGES.items() if tab and page.tab == tab}
