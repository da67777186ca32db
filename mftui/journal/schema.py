"""The tables of a journal in the latest format. A released format never changes."""

FORMAT = 2
APPLICATION_ID = int.from_bytes(b"mftu")
DEFAULT_PROFILE = "default"

# SQLite's integrity check tries every CHECK, so a garbled value is never copied into a backup.
PROFILE_TABLES = (
    """CREATE TABLE profiles (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE CHECK (typeof(name) = 'text')
    )""",
    """CREATE TABLE steps (  -- what one undo takes back
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        profile INTEGER NOT NULL REFERENCES profiles,
        at TEXT NOT NULL,  -- ISO 8601, UTC
        description TEXT NOT NULL,
        undoes INTEGER UNIQUE REFERENCES steps
    )""",
    "CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE INDEX steps_by_profile ON steps (profile, id)",
    f"INSERT INTO profiles (name) VALUES ('{DEFAULT_PROFILE}')",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
# The columns are the fields of the classes in log.py. The CHECKs on events use OR, since IN would
# double the time of the integrity check.
FILM_TABLES = (
    """CREATE TABLE films (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        profile INTEGER NOT NULL REFERENCES profiles,
        title TEXT NOT NULL CHECK (typeof(title) = 'text'),
        year INTEGER CHECK (typeof(year) IN ('integer', 'null')),
        imdb_id TEXT,
        tmdb_id INTEGER,
        movielens_id INTEGER,
        address TEXT,
        data_set TEXT,
        movie_id TEXT,
        is_unreleased INTEGER NOT NULL,
        copy INTEGER NOT NULL
    )""",
    """CREATE TABLE events (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        step INTEGER NOT NULL REFERENCES steps,
        film INTEGER NOT NULL REFERENCES films,
        kind TEXT NOT NULL CHECK (
            kind = 'rated' OR kind = 'viewed' OR kind = 'seen' OR kind = 'listed' OR kind = 'liked'
            OR kind = 'placed' OR kind = 'hidden' OR kind = 'list'
        ),
        value REAL CHECK (value BETWEEN 0.5 AND 5 OR kind = 'placed' AND typeof(value) != 'text'),
        day TEXT CHECK (day IS date(day, '+0 days')),
        item TEXT NOT NULL,
        note TEXT NOT NULL,
        stars REAL CHECK (stars BETWEEN 0.5 AND 5),
        tags TEXT NOT NULL,  -- one on each line
        rewatch INTEGER NOT NULL,
        label TEXT NOT NULL,
        how TEXT NOT NULL CHECK (how = 'file' OR how = 'key' OR how = 'gone'),
        source TEXT NOT NULL,
        as_of TEXT
    )""",
    """CREATE TABLE links (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        step INTEGER REFERENCES steps,  -- NULL if it was learnt from a catalog
        film INTEGER NOT NULL REFERENCES films,
        relation TEXT NOT NULL CHECK (relation IN ('is', 'is_not')),
        other INTEGER NOT NULL REFERENCES films
    )""",
    """CREATE TABLE data_sets (  -- each version that was opened, at each place
        key TEXT NOT NULL,
        place TEXT NOT NULL,  -- a hash, as is content: together they end films.data_set
        content TEXT NOT NULL,
        sample BLOB,  -- of its ratings; kept for the version that was last at that place
        PRIMARY KEY (key, place, content)
    )""",
    "CREATE INDEX films_by_profile ON films (profile, id)",
    "CREATE INDEX events_by_step ON events (step)",
)
