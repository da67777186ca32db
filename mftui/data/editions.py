"""The editions of MovieLens that GroupLens offers for download."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

SITE = "https://files.grouplens.org/datasets/movielens"

_RESEARCH = (
    "From GroupLens Research, for research use: no commercial use without their permission, "
    "credit them in publications, and imply no endorsement."
)
_SHAREABLE = f"{_RESEARCH} It may be passed on under the same terms."
_PRIVATE = f"{_RESEARCH} It may not be passed on without their permission."


@dataclass(frozen=True)
class Edition:
    name: str
    megabytes: int
    description: str
    terms: str
    md5: str | None = None  # None for the "latest" editions, whose content changes

    @property
    def url(self) -> str:
        return f"{SITE}/{self.name}.zip"

    def is_published_as(self, path: Path) -> bool:
        """Compare the file with the edition's MD5. An edition without one accepts any file."""
        with path.open("rb") as file:
            md5 = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False))
        return self.md5 in (None, md5.hexdigest())


EDITIONS = {
    name: Edition(name, megabytes, description, terms, md5)
    for name, megabytes, description, terms, md5 in (
        ("ml-32m", 239, "The best: 32 million ratings, up to 2023", _SHAREABLE,
         "d472be332d4daa821edc399621853b57"),
        ("ml-latest", 335, "The newest full edition; it changes", _SHAREABLE, None),
        ("ml-25m", 262, "25 million ratings, films up to 2019", _PRIVATE,
         "6b51fb2759a8657d3bfcbfc42b592ada"),
        ("ml-20m", 199, "20 million ratings, films up to 2015", _PRIVATE,
         "cd245b17a1ae2cc31bb14903e1204af3"),
        ("ml-10m", 63, "10 million ratings, films up to 2008", _PRIVATE,
         "ce571fd55effeba0271552578f2648bd"),
        ("ml-1m", 6, "1 million ratings, films up to 2000", _PRIVATE,
         "c4d9eecfca2ab87c1945afe126590906"),
        ("ml-100k", 5, "100,000 ratings, films up to 1998", _PRIVATE,
         "0e33842e24a9c977be4e0107933c0723"),
        ("ml-latest-small", 1, "100,000 ratings, films up to 2018", _SHAREABLE, None),
    )
}  # fmt: skip
BEST_EDITION = EDITIONS["ml-32m"]  # the edition that `mftui setup` downloads
