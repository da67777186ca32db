"""The crowd: data sets, titles and search, features, downloads."""
