"""Runs Astragal as its users do, at the command line and through the table, and measures it."""

import argparse
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from urllib.parse import urlencode, urlsplit

ROOT = Path(__file__).resolve().parent.parent


class RefusedError(Exception):
    """Astragal would not do what it was asked."""


@dataclass(frozen=True)
class Cost:
    """What an answer took: wall time, and the peak resident memory of the process in bytes."""

    seconds: float
    memory: int
    answer: str = ""


@dataclass(frozen=True)
class Program:
    """The binary, the folder that it works in, and the seed of everything that is random."""

    binary: Path
    folder: Path
    seed: int

    def run(self, line: str, campaign: Path | None = None, timeout: float | None = None) -> Cost:
        """Time one command from start to exit."""
        # A child of ours would inherit Python's peak memory, so GNU time stands between.
        command = ["time", "--quiet", "--format=%M", str(self.binary), *shlex.split(line)]
        command += ["--campaign", str(campaign)] if campaign else []
        start = time.perf_counter()
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=self.folder, stdout=pipe, stderr=pipe, text=True, process_group=0) as child:
            try:
                answer, errors = child.communicate(timeout=timeout)
            except subprocess.TimeoutExpired as late:
                raise TimeoutError from late
            finally:
                if child.returncode is None:
                    os.killpg(child.pid, signal.SIGKILL)
        seconds = time.perf_counter() - start
        *complaint, kibibytes = errors.splitlines()
        if child.returncode:
            raise RefusedError(" ".join([f"`{line}`:", *complaint]))
        return Cost(seconds, int(kibibytes) * 1024, answer)

    def play(self, lines: list[str], campaign: Path) -> None:
        """Play some lines as one plan."""
        (self.folder / "setup.plan").write_text("\n".join(lines))
        self.run("run setup.plan --no-stop", campaign)

    def copy(self, campaign: Path, name: str = "copy") -> Path:
        """Copy a campaign right to the disk, so that the next action saves only its own change."""
        copy = self.folder / f"{name}.astragal"
        copy.with_suffix(".astragal-journal").unlink(missing_ok=True)
        with shutil.copyfile(campaign, copy).open("rb") as file:
            os.fsync(file)
        return copy

    @contextmanager
    def serve(self, campaign: Path, timeout: float) -> Iterator["Table"]:
        """Open a campaign's table on a free port of the loopback address."""
        command = [str(self.binary), "serve", "--port=0", "--no-open", "--json", "--campaign", str(campaign)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                opened = json.loads(next(iter(server.stdout or [])))
                yield Table(urlsplit(opened["url"]).netloc, opened["token"], server.pid, timeout)
            finally:
                server.kill()


@dataclass(frozen=True)
class Table:
    """A running server, as its game master reaches it."""

    address: str
    token: str
    pid: int
    timeout: float

    @contextmanager
    def open(self, path: str, body: str | None = None) -> Iterator[HTTPResponse]:
        """Get a path, or post to it."""
        kind = "json" if path.startswith("/api/") else "x-www-form-urlencoded"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": f"application/{kind}"}
        with closing(HTTPConnection(self.address, timeout=self.timeout)) as connection:
            connection.request("POST" if body else "GET", path, body, headers)
            yield connection.getresponse()

    def fetch(self, path: str, body: str | None = None) -> str:
        """Read a whole answer."""
        with self.open(path, body) as response:
            answer = response.read().decode()
        if response.status != HTTPStatus.OK or (body and 'role="alert"' in answer):
            raise RefusedError(re.sub("<[^>]*>", "", answer))
        return answer

    def call(self, line: str, files: dict[str, str]) -> None:
        """Send a line to the API, with the text of the files that it names."""
        self.fetch("/api/actions", json.dumps({"line": line, "files": files}))

    def type(self, line: str) -> None:
        """Send a line from the page's command bar."""
        self.fetch("/command", urlencode({"line": line}))

    def cost_since(self, start: float) -> Cost:
        """Stop the clock, and read the server's peak memory."""
        seconds = time.perf_counter() - start
        status = Path(f"/proc/{self.pid}/status").read_text()
        return Cost(seconds, int(status.partition("VmHWM:")[2].split()[0]) * 1024)


def arguments(description: str | None) -> argparse.ArgumentParser:
    """Begin a command line with what both benchmarks take."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", type=Path, help="time this one, and do not build the release binary")
    parser.add_argument("--seed", type=int, default=1, help="for the characters, the foes and the dice")
    return parser


@contextmanager
def installed(options: argparse.Namespace) -> Iterator[Program]:
    """Build the program unless one is given, and give it a scratch folder on the same disk as the build."""
    # Being told to stop is then like Ctrl-C, which ends the children and clears the folder.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    target = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
    if not options.binary:
        cargo("build", "--release")
    target.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target) as folder:
        yield Program((options.binary or target / "release/astragal").resolve(), Path(folder), options.seed)


def cargo(*words: str) -> str:
    """Run Cargo at the root, and return what it prints."""
    return subprocess.check_output([shutil.which("cargo") or "cargo", *words], cwd=ROOT, text=True)


def duration(seconds: float) -> str:
    """Write a time to three figures."""
    units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)]
    unit, size = next(((unit, size) for unit, size in units if seconds >= 0.9995 * size), ("ns", 1e-9))
    return f"{seconds / size:.3g} {unit}"


def mebibytes(memory: float) -> str:
    """Write an amount of memory."""
    return f"{memory / 2**20:,.0f} MiB"


def print_head(*titles: str) -> None:
    """Begin a Markdown table."""
    print_row(*titles)
    print("|---" * len(titles) + "|")


def print_row(*cells: str) -> None:
    """Add a row to a Markdown table."""
    print("|", " | ".join(cells), "|", flush=True)
