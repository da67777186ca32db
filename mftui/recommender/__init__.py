"""Ties data, models and the journal together for the screens and the commands."""
