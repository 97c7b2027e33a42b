"""Do 300 connections work where a process may open only 256 files, as is usual on macOS?

Starts `serve` under that limit on loopback, with a scratch data folder. Every connection is opened
first and stays open; then each asks for a page that reads the database and one that reads a file.

    python -m benchmarks.open_files [--connections 300] [--limit 256]
"""

import argparse
import resource
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from time import monotonic

from tests.installation import Installation

PATHS = ("/sign-in/", "/static/finaltable/app.css")
PATIENCE = 5
MOST_SECONDS = 45


def ask(link: HTTPConnection, path: str) -> str:
    try:
        link.request("GET", path)
        answer = link.getresponse()
        answer.read()
    except (OSError, HTTPException) as error:
        link.close()
        return type(error).__name__
    return str(answer.status)


def visit(link: HTTPConnection, path: str) -> str:
    outcome = ask(link, path)
    # Like a browser, it asks again if the server had closed the connection as idle.
    dropped = outcome in {"RemoteDisconnected", "ConnectionResetError", "BrokenPipeError"}
    return ask(link, path) if dropped else outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--connections", type=int, default=300)
    parser.add_argument("--limit", type=int, default=256)
    options = parser.parse_args()
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        # The server inherits the low limit; this process then needs a higher one again.
        resource.setrlimit(resource.RLIMIT_NOFILE, (options.limit, hard))
        server = stack.enter_context(Installation(Path(folder)).serving())
        resource.setrlimit(resource.RLIMIT_NOFILE, (options.connections + 100, hard))
        links = []
        for _ in range(options.connections):
            links.append(HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE))
            stack.enter_context(closing(links[-1])).connect()
        end = monotonic() + MOST_SECONDS
        for path in PATHS:
            outcomes.update(visit(link, path) if monotonic() < end else "no time" for link in links)
        logged = server.printed.count("Too many open files")
    errors = outcomes.total() - outcomes["200"]
    print(f"{options.connections} connections under a limit of {options.limit} open files")
    print(f"{outcomes.total()} requests, {errors} errors: {dict(outcomes)}")
    print(f"The server ran out of files {logged} times")
    if errors or logged:
        sys.exit("Missed: no request may fail.")


if __name__ == "__main__":
    main()
