"""Flows: coroutines that each lead the person through one or more dialogs."""
