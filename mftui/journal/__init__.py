"""The person: the SQLite journal, profiles, import and export."""
