"""Limits of the command line and the server."""

MAX_ANSWERS_BYTES = 2**22
