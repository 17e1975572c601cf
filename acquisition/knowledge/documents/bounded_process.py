"""Parses a file in a process with limited memory and time, which passes its blocks back as JSON.

Parsers allocate what a file tells them to, and some abort when that fails. A small file could otherwise end the server.
"""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from acquisition.knowledge import limits
from acquisition.knowledge.documents.blocks import DocumentBlock, check_cells
from workspace.errors import InputError, TooLarge
from workspace.interruption import checkpoint

TOO_SLOW = f"This file could not be read in {limits.MAX_PARSER_SECONDS} seconds. Save the part that matters alone."
_CHECKPOINT_SECONDS = 0.1
_OUT_OF_MEMORY = f"Reading a file may take {limits.MAX_PARSER_MEMORY // 2**20} MB of memory at most."


def parse_apart(parser: str, data: bytes, *arguments: str) -> list[DocumentBlock]:
    """The result of `blocks_of(data, *arguments)` in the module of this package that `parser` names."""
    command = [sys.executable, "-P", "-X", "utf8", "-m", __name__, parser, *arguments]
    done = _run(command, data)
    if b"memory allocation" in done.stderr or b"MemoryError" in done.stderr:
        raise TooLarge(f"{_OUT_OF_MEMORY} If the table is small, look for a stray cell far from it.")
    if done.returncode:
        # Each library has many ways to fail on a damaged file. Its traceback is kept as the cause.
        error = InputError("This file is damaged. Open it in its own program and save it again.")
        raise error from RuntimeError(done.stderr.decode(errors="replace")[-2000:])
    answer = json.loads(done.stdout)
    if "refusal" in answer:
        raise (TooLarge if answer["too_large"] else InputError)(answer["refusal"])
    return [DocumentBlock(*block) for block in answer["blocks"]]


def _run(command: list[str], data: bytes) -> subprocess.CompletedProcess[bytes]:
    """The process is ended when its time is up, or when nobody waits for it any more."""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3]), "OPENBLAS_NUM_THREADS": "1"}
    deadline = time.monotonic() + limits.MAX_PARSER_SECONDS
    pipe = subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment) as process,
        ThreadPoolExecutor(1, "parser") as thread,
    ):
        exchange = thread.submit(process.communicate, data)
        try:
            while wait([exchange], min(_CHECKPOINT_SECONDS, limits.MAX_PARSER_SECONDS)).not_done:
                checkpoint()
                if time.monotonic() > deadline:
                    raise TooLarge(TOO_SLOW)
        finally:
            process.kill()
    return subprocess.CompletedProcess(command, process.returncode, *exchange.result())


def _cap_memory() -> None:
    with suppress(ImportError, ValueError, OSError):  # not every system can, and a lower cap may be in force
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (limits.MAX_PARSER_MEMORY, limits.MAX_PARSER_MEMORY))


def _main(parser: str, *arguments: str) -> None:
    _cap_memory()
    module = import_module(f"acquisition.knowledge.documents.{parser}")
    try:
        blocks = list(module.blocks_of(sys.stdin.buffer.read(), *arguments))
        check_cells(len(blocks) + sum(len(row) for block in blocks for row in block.rows))
        characters = sum(len(cell) for block in blocks for row in block.rows for cell in row)
        if characters > limits.MAX_CHARACTERS:
            raise TooLarge(f"The cells may hold {limits.MAX_CHARACTERS:,} characters in all at most.")
        sys.stdout.write(json.dumps({"blocks": blocks}))
    except InputError as error:
        sys.stdout.write(json.dumps({"refusal": error.cause, "too_large": isinstance(error, TooLarge)}))


if __name__ == "__main__":
    _main(*sys.argv[1:])
