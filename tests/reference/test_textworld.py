"""Holds the judge to the engine. STATELENS_FRESH_GAMES sets how many new games are made."""

import itertools
import json
import os
import random
import sys
from pathlib import Path

import pytest

SAMPLE = Path(__file__).resolve().parents[2] / "datasets/treasure-hunter.jsonl"


def commands_about(names, admissible, draw):
    """Every admissible command, every one-noun command, and a draw of the two-noun ones."""
    commands = {f"> go {way}" for way in ("north", "east", "south", "west")}
    commands |= {f"> {verb} {name}" for verb in ("examine", "take", "drop", "open", "close", "eat") for name in names}
    near = [name for name in names if f"> examine {name}" in admissible]
    pairs = list(itertools.product(near, near)) + [(draw.choice(names), draw.choice(names)) for _ in range(5)]
    for form in ("take {} from {}", "put {} on {}", "insert {} into {}", "lock {} with {}", "unlock {} with {}"):
        commands |= {"> " + form.format(*pair) for pair in pairs}
    return sorted(commands | admissible)


def check_against_engine(cli, data, transcripts):
    draw = random.Random(0)
    questions, expected = [], []
    for transcript in transcripts:
        names = [name for name, what, kind in transcript["background"] if what == "type" and kind != "room"]
        steps = transcript["steps"]
        for step in range(0, len(steps), 2):
            admissible = set(steps[step]["valid"])
            # The game takes "take key" for the "take key from box" that it lists.
            accepted = admissible | {command.split(" from ")[0] for command in admissible}
            played = steps[step + 1]["text"] if step + 1 < len(steps) else None
            for command in commands_about(names, admissible, draw):
                questions.append({"transcript": transcript["id"], "step": step, "sentence": command})
                expected.append((command in accepted, steps[step + 2]["states"]["full"] if command == played else None))
    answers = cli.json_lines("judge", "--strict", "--data", data, "-", lines=questions)
    for question, (accepted, state), answer in zip(questions, expected, answers, strict=True):
        assert answer["verdict"] == ("coherent" if accepted else "incoherent"), (question, answer["reason"])
        assert state is None or answer["state"] == state, question
    return len(questions), sum(state is not None for _, state in expected)


def test_fresh_games_agree_with_the_engine(cli):
    games = int(os.environ.get("STATELENS_FRESH_GAMES", 4))
    options = f"--count {games} --plays 1 --seed 77 --commands 30 --lowest-level {19 if games < 10 else 1} -o games"
    cli.run("generate", "textworld", *options.split(), STATELENS_PYTHON=sys.executable)
    transcripts = cli.json_lines("convert", "games")
    assert len({transcript["group"] for transcript in transcripts}) == games
    verdicts, played = check_against_engine(cli, "games", transcripts)
    print(f"{games} games, {verdicts} verdicts, {played} played commands")


def test_the_sample_agrees_with_the_engine_and_nests_its_layers(cli):
    assert SAMPLE.stat().st_size <= 5_000_000
    transcripts = cli.json_lines("generate", "textworld", "--sample")
    check_against_engine(cli, SAMPLE, transcripts[::8])
    for transcript in transcripts:
        for step in transcript["steps"]:
            full, belief, current = (set(map(tuple, step["states"][name])) for name in ("full", "belief", "current"))
            assert current <= belief < full
    audit = json.loads(cli.run("inspect", SAMPLE, "--json", "--whole", "--layer", "belief"))["audit"]
    assert audit["simulator_disagreements"]["count"] == 0
    # The engine calls one of two shelves "a shiny one", where its name is "shiny shelf".
    assert audit["unmentioned_entities"]["count"] < 0.01 * audit["unmentioned_entities"]["checked"]


def test_a_seed_fixes_the_games(cli):
    options = "--count 2 --plays 2 --lowest-level 12 --highest-level 12".split()
    first, second = (cli.run("generate", "textworld", *options, STATELENS_PYTHON=sys.executable) for _ in range(2))
    assert first == second


@pytest.mark.parametrize("variables", [{"STATELENS_PYTHON": ""}, {"STATELENS_PYTHON": "/no/python"}])
def test_a_missing_engine_is_explained(cli, variables):
    message = cli.error(1, "generate", "textworld", XDG_CACHE_HOME=str(cli.folder), PATH="/nowhere", **variables)
    assert ("STATELENS_PYTHON is" if variables["STATELENS_PYTHON"] else "Add --install") in message
