"""Small transcripts of things that move through a house, and quick runs and studies on them."""

import json
import random

QUICK = {"max-steps": 2, "batch-size": 4, "tiny-width": 16}
FLAGS = [word for name, value in QUICK.items() for word in (f"--{name}", value)]
LAB = ["--workspace", "lab"]


def story(number, **fields):
    draw = random.Random(number)
    rooms = ["hall", "loft", "yard", "shed"]
    places = {"ball": draw.choice(rooms), "mug": draw.choice(rooms)}
    steps = []
    text = f"On day {number} the ball is in the {places['ball']} and the mug in the {places['mug']}."
    for _ in range(3):
        steps.append({"text": text, "states": {"gold": [[thing, "place", room] for thing, room in places.items()]}})
        thing = draw.choice(sorted(places))
        places[thing] = draw.choice([room for room in rooms if room != places[thing]])
        text = f"The {thing} goes to the {places[thing]}."
    return {"id": f"day-{number}", "steps": steps} | fields


def write(cli, name, stories):
    lines = [json.dumps(one if isinstance(one, dict) else story(one)) for one in stories]
    (cli.folder / name).write_text("\n".join(lines) + "\n")
    return name


def train(cli, data, *options, method="text", out="run"):
    """Gives the run's record."""
    cli.run("train", "--train", data, "--method", method, "--out", out, *FLAGS, *options)
    return json.loads((cli.folder / out / "run.json").read_text())


def evaluate(cli, data, *options, run="run"):
    return json.loads(cli.run("evaluate", run, "--data", data, "--json", "--metrics", "perplexity", *options))


def counts(holder):
    assert all(warning["message"] and warning["remedy"] for warning in holder["warnings"])
    return {warning["kind"]: warning["count"] for warning in holder["warnings"]}


def spec(cli, **changes):
    if not (cli.folder / "house.jsonl").exists():
        write(cli, "house.jsonl", range(60))
    fields = {"name": "s", "corpus": "house.jsonl", "methods": ["text"], "settings": QUICK, "metrics": ["perplexity"]}
    (cli.folder / "spec.json").write_text(json.dumps(fields | changes))
    return "spec.json"


def status(cli, name="s"):
    return json.loads(cli.run("study", "status", name, *LAB, "--json"))


def logs(cli):
    """A stage that trains again writes its log anew."""
    return {log: log.stat().st_mtime_ns for log in cli.folder.glob("lab/stages/*/run/events.jsonl")}
