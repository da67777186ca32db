"""One profile on one model: the interface for the screens and the commands."""
