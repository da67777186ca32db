"""The failures that a user can cause, and can put right."""


class MftuiError(Exception):
    """An expected failure. Its message is one line that names the cause."""


class Cancelled(Exception):
    """Raised from a progress callback to stop the work that called it."""
