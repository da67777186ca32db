"""A movie recommender that lives in the terminal."""
