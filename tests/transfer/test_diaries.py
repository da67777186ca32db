"""Reading viewings, reviews, likes and lists. What they do to a profile is tested elsewhere."""

import zipfile
from datetime import date, datetime
from io import BytesIO

import pytest

from mftui.errors import MftuiError
from mftui.journal.log import Viewing
from mftui.transfer.importing import import_files, read_feed
from mftui.transfer.records import Origin
from tests.transfer.exports import DIARY, UNRATED, holdings, trakt, zipped

URL = "https://boxd.it"
EXPORT = {
    "diary.csv": f'{DIARY}2024-01-09,Heat,1995,{URL}/e1,4,Yes,"cinema, 35mm",2024-01-05\n',
    "reviews.csv": "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Review,Tags,Watched Date\n"
    f'2024-01-09,Se7en,1995,{URL}/e2,,,"<i>Rain</i> &amp; ""sins"".\n\n# 1 < 2",,\n',
    "watchlist.csv": UNRATED,
    "likes/films.csv": f"{UNRATED}2024-01-09,Heat,1995,{URL}/f1\n",
    "likes/reviews.csv": f"Date,Content\n2024-01-09,{URL}/e9\n",
    "lists/to-see-again.csv": "Letterboxd list export v7\nDate,Name,Tags,URL,Description\n"
    f'2024-01-01,"Rain, again",,{URL}/l1,"Two lines,\nof words"\n\n'
    f"Position,Name,Year,URL,Description\n1,Se7en,1995,{URL}/f2,Wet\n2,Heat,1995,{URL}/f1,\n",
    "deleted/diary.csv": f"{DIARY}2021-01-01,Home,2015,{URL}/e3,3,,,2020-06-01\n",
    "orphaned/diary.csv": f"{DIARY}2021-01-01,Home,2015,{URL}/e4,3,,,2020-06-01\n",
}
FEED = """<?xml version='1.0' encoding='utf-8'?>
<rss xmlns:l="https://letterboxd.com" xmlns:t="https://themoviedb.org"><channel><title>Lu</title>
<item><title>Heat, 1995 - ★★★★</title><link>a</link><guid>letterboxd-watch-1</guid>
<l:watchedDate>2024-01-05</l:watchedDate><l:rewatch>Yes</l:rewatch><l:filmTitle>Heat</l:filmTitle>
<l:filmYear>1995</l:filmYear><l:memberRating>4.0</l:memberRating><l:memberLike>Yes</l:memberLike>
<t:movieId>949</t:movieId><description><![CDATA[ <p><img src="p.jpg"/></p>
<p>Watched on Friday January 5, 2024.</p> ]]></description></item>
<item><link>b</link><guid>letterboxd-review-2</guid><l:watchedDate>2024-01-04</l:watchedDate>
<l:filmTitle>Se7en</l:filmTitle><l:filmYear>1995</l:filmYear><l:memberLike>No</l:memberLike>
<description><![CDATA[<p><img src="p.jpg"/></p> <p><em>This review may contain spoilers.</em></p>
<p>Rain.<br />More rain.</p> <p>A box.</p>]]></description></item>
<item><link>c</link><guid>letterboxd-watch-3</guid><l:watchedDate>2024-01-03</l:watchedDate>
<l:filmTitle>Home</l:filmTitle><l:filmYear>2015</l:filmYear><t:tvId>603</t:tvId></item>
<item><title>Rain</title><link>d</link><guid>letterboxd-list-4</guid></item></channel></rss>"""


def said(record):
    return [event.viewing if event.kind == "viewed" else event.kind for event in record.events]


def test_letterboxds_whole_export(bring):
    report = bring(zipped(EXPORT), "letterboxd-lu-2026-07-20-10-15-utc.zip", dry_run=True)
    diary, likes, listed, reviews, watchlist = report.files
    seen = Viewing(date(2024, 1, 5), 4, "", ("cinema", "35mm"), True, f"{URL}/e1")
    assert said(diary.records[0]) == [seen]
    note = 'Rain & "sins".\n\n# 1 < 2'
    assert said(reviews.records[0]) == [Viewing(note=note, key=f"{URL}/e2")]
    assert said(likes.records[0]) == ["liked"]
    (heading,), (place,) = listed.lists, listed.records[0].events
    assert (heading.label, heading.note) == ("Rain, again", "Two lines,\nof words")
    assert (place.kind, place.value, place.note) == ("placed", 1, "Wet")
    assert heading.item == place.item == f"{URL}/l1"
    assert [each.records[0].name.film.address for each in (diary, likes)] == [None, f"{URL}/f1"]
    assert likes.origin.whole == {"liked", "placed"}
    whole = frozenset({"listed"})
    assert watchlist.origin == Origin("letterboxd", datetime(2026, 7, 20, 10, 15), whole)


def test_files_that_are_given_one_by_one_keep_their_meaning(profile, tmp_path):
    zipfile.ZipFile(BytesIO(zipped(EXPORT))).extractall(tmp_path / "all")
    paths = [tmp_path / "all" / name for name in EXPORT if name.startswith(("likes/", "d", "o"))]
    report = import_files(profile, paths)
    assert [(f.file, f.origin.whole) for f in report.files] == [
        ("diary.csv", frozenset()),
        ("likes/films.csv", frozenset()),
    ]
    with pytest.raises(MftuiError, match="holds no export"):
        import_files(profile, [tmp_path / "all/deleted"])


def test_a_folder_of_several_services_files_is_no_whole_export(bring):
    imdb = "Position,Const,Title\n1,tt0113277,Heat\n"
    report = bring(zipped({"diary.csv": EXPORT["diary.csv"], "watchlist.csv": imdb}), "mine.zip")
    assert [(f.origin.source, f.origin.whole) for f in report.files] == [
        ("letterboxd", frozenset()),
        ("imdb", frozenset()),
    ]


def test_a_feed(profile, bring):
    heat, seven, *others = read_feed(FEED.encode(), profile.catalog).records
    seen = Viewing(date(2024, 1, 5), 4, rewatch=True, key="letterboxd-watch-1")
    assert (heat.name.film.tmdb_id, said(heat)) == (949, ["liked", seen])
    note = "Rain.\nMore rain.\n\nA box."
    assert said(seven) == [Viewing(date(2024, 1, 4), note=note, key="letterboxd-review-2")]
    assert [record.skip for record in others] == ["not a film"] * 2
    bring(FEED, "saved")
    assert holdings(profile) == {6: 4, 47: "seen"}


@pytest.mark.parametrize(
    "text", ["<html>Just a moment</html>", FEED[:400], '<!DOCTYPE a [<!ENTITY b "c">]><rss/>']
)
def test_what_is_no_feed_is_refused(profile, text):
    with pytest.raises(MftuiError, match="feed"):
        read_feed(text.encode(), profile.catalog)


def test_a_feed_may_have_no_entries(profile):
    assert not read_feed(b"<rss><channel/></rss>", profile.catalog).records


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "trakt.zip",
            zipped(
                {
                    "watched-history-1.json": [
                        trakt("Heat", 1995, watched_at=f"{day}T20:00:00.000Z")
                        for day in ("2024-03-02", "2023-01-01")
                    ]
                }
            ),
        ),
        (
            "ViewingActivity.csv",
            "Profile Name,Start Time,Duration,Title,Supplemental Video Type\n"
            "A,2024-03-02 20:00:00,00:10:00,Heat,\nA,2024-03-01 20:00:00,02:40:00,Heat,\n"
            "A,2023-01-01 20:00:00,02:50:00,Heat,\n",
        ),
    ],
    ids=["Trakt", "Netflix"],
)
def test_each_viewing_has_its_day(bring, name, content):
    records = bring(content, name, dry_run=True).files[0].records
    days = [(str(seen.day), seen.rewatch) for record in records for seen in record.viewings]
    assert sorted(days) == [("2023-01-01", False), ("2024-03-02", True)]
