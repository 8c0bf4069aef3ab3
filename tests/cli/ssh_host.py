"""A real sshd on loopback, whose python3 has PyTorch."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent.parent


class Host:
    def __init__(self, process):
        self.process = process
        self.folder = Path(process.stdout.readline().strip())
        self.home = self.folder / "home"
        self.opening = (self.folder / "environment").read_text()

    def set_up(self, **variables):
        variables = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"} | variables
        exports = "".join(f"export {name}='{value}'\n" for name, value in variables.items())
        (self.folder / "environment").write_text(self.opening + exports)

    def order(self, what):
        print(what, file=self.process.stdin, flush=True)
        assert self.process.stdout.readline().strip() == what

    def connections(self):
        return (self.folder / "commands").read_text().splitlines()


@contextmanager
def running_host(monkeypatch):
    if not Path("/usr/sbin/sshd").exists():
        pytest.skip("openssh-server is not installed")
    with subprocess.Popen([TESTS / "ssh/server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        host = Host(server)
        host.set_up()
        monkeypatch.setenv("PATH", f"{host.folder}/bin:{os.environ['PATH']}")
        yield host
