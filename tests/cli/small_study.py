"""A study of six short stages, for the tests of each runner."""

import json
import time

WHERE = ["--workspace", "a lab's"]
SPEC = {
    "name": "trial; $(one)",
    "corpus": "data.jsonl",
    "methods": ["text", "probe", "latent", {"method": "text", "control": "equal-steps", "of": "auxiliary"}],
    "vary": {"annotations": [4]},
    "settings": {"train-examples": 16, "max-steps": 60, "batch-size": 4, "tiny-width": 16, "checkpoint-seconds": 0},
    "metrics": ["perplexity", "entity_accuracy"],
    "test-examples": 8,
}


def prepare(cli, **changes):
    cli.run("generate", "alchemy", "--count", 30, "-o", "data.jsonl")
    if changes.get("methods") == ["text"]:
        changes.setdefault("metrics", ["perplexity"])
    (cli.folder / "spec.json").write_text(json.dumps(SPEC | changes))


def study(cli, action, *options, **variables):
    return cli.run("study", action, "spec.json", *WHERE, "--threads", 1, *options, **variables)


def states(cli, **variables):
    return [stage["state"] for stage in json.loads(study(cli, "status", "--json", **variables))["stages"]]


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def logs_of(cli):
    return {log: log.read_text() for log in cli.folder.glob("*/stages/*/run/events.jsonl")}
