"""What a worker's process imports before any task. Where it is spawned and not forked, as on macOS, it starts blank."""

from ascertain.cli.service import start_django

start_django()
