"""The `ascertain` command, with child processes spawned as they are on macOS, and not forked."""

import billiard

from ascertain.cli import main

if __name__ == "__main__":
    billiard.set_start_method("spawn")
    main()
