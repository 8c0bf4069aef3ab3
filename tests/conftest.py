import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


class Cli:
    """Runs statelens-cli in a scratch folder."""

    program = os.environ.get("STATELENS_CLI", str(ROOT / "build/bin/statelens-cli"))

    def __init__(self, folder):
        self.folder = folder

    def start(self, *arguments, **variables):
        return subprocess.Popen(
            [self.program, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def attempt(self, *arguments, lines=(), **variables):
        process = self.start(*arguments, **variables)
        output, errors = process.communicate("".join(json.dumps(line) + "\n" for line in lines))
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def run(self, *arguments, **options):
        result = self.attempt(*arguments, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def json_lines(self, *arguments, **options):
        return [json.loads(line) for line in self.run(*arguments, **options).split("\n") if line]

    def error(self, status, *arguments, **options):
        result = self.attempt(*arguments, **options)
        assert (result.returncode, result.stdout) == (status, ""), result.stderr
        return result.stderr


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@pytest.fixture(scope="session")
def cli_in():
    """For fixtures that outlive a test."""
    return Cli


@pytest.fixture(scope="session")
def alchemy(tmp_path_factory):
    """A folder with generated train.jsonl and dev.jsonl, and a briefly trained multitask run of tiny."""
    cli = Cli(tmp_path_factory.mktemp("alchemy"))
    cli.run("generate", "alchemy", "--count", 100, "--seed", 1, "-o", "train.jsonl")
    cli.run("generate", "alchemy", "--count", 6, "--seed", 2, "-o", "dev.jsonl")
    cli.run(
        *"train --train train.jsonl --dev dev.jsonl --model tiny --method multitask --out run --max-steps 150".split()
    )
    return cli.folder
