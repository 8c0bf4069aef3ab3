"""Boxes, against a simulator of its own in these tests and the figures of Kim and Schuster (2023)."""

import json
import re

import house
import pytest
from house import LAB


def boxes_after_each_step(texts):
    boxes = [set(re.findall(r"the (\w+)", clause)) for clause in texts[0].split(", ")]
    yield [set(box) for box in boxes]
    for text in texts[1:]:
        things = set(re.findall(r"the (\w+)", text))
        if source := re.search(r"from Box (\d)", text):
            assert things <= boxes[int(source[1])]
            boxes[int(source[1])] -= things
        if target := re.search(r"to Box (\d)", text):
            assert not things & set().union(*boxes)
            boxes[int(target[1])] |= things
        yield [set(box) for box in boxes]


def test_generated_states_follow_the_text(cli):
    for transcript in cli.json_lines("generate", "boxes", "--count", 100):
        states = list(boxes_after_each_step([step["text"] for step in transcript["steps"]]))
        assert len(states) == 13 and max(len(box) for state in states for box in state) <= 3
        for step, state in zip(transcript["steps"], states, strict=True):
            gold = [[f"Box {n}", "contents", ", ".join(sorted(box)) or "empty"] for n, box in enumerate(state)]
            assert step["states"]["gold"] == gold


def test_the_judge(cli):
    opening = "Box 0 contains the oar and the toolbox, Box 1 is empty and Box 2 contains the cup and the map."
    house.write(cli, "own.jsonl", [{"id": "a", "steps": [{"text": opening}, {"text": "Put the pen into Box 1."}]}])
    cases = {
        "Move the contents of Box 0 to Box 1.": "Move the oar and the toolbox from Box 0 to Box 1.",
        "Move the oar and the toolbox from Box 0 to Box 2.": "Box 2 would hold more than 3 things",
        "Remove the oar from Box 1.": "Box 1 does not contain the oar",
        "put the pen in box 0": "the pen is already in Box 1",
        "Put the hat into Box 9.": "there is no Box 9",
        "Move the oar to Box 1.": "it is no Move, Remove or Put of things between boxes",
    }
    lines = [{"transcript": "a", "step": 1, "sentence": sentence} for sentence in cases]
    verdicts = cli.json_lines("judge", "--data", "own.jsonl", "--world", "boxes", "-", lines=lines)
    assert [line["reason"] for line in verdicts] == list(cases.values())
    assert [line["verdict"] for line in verdicts] == ["coherent", *["incoherent"] * 4, "unreadable"]


def test_accuracy_over_operations_and_their_baseline(cli):
    transcripts = cli.json_lines("generate", "boxes", "--count", 300)
    rows = ["transcript,step,entity,attribute,value"]
    for one in transcripts:
        opening = one["steps"][0]["states"]["gold"]
        rows += [f'{one["id"]},{step},{box},contents,"{things}"' for step in range(13) for box, _, things in opening]
    (cli.folder / "opening.csv").write_text("\n".join(rows))
    cli.run("import", "opening.csv", "--data", house.write(cli, "data.jsonl", transcripts), "--out", "run")
    evaluation = json.loads(cli.run("evaluate", "run", "--data", "data.jsonl", "--json"))
    parts = evaluation["metrics"]["entity_accuracy"]["parts"]
    assert all(part["value"] == name.startswith("unchanged") for name, part in parts.items())
    assert sum(part["n"] for part in parts.values()) == 300 * 13 * 7

    def baseline(operations):
        own = [part for name, part in parts.items() if name.endswith(f"_{operations}")]
        return sum(part["baseline"] * part["n"] for part in own) / sum(part["n"] for part in own)

    assert [baseline(count) for count in range(4)] == pytest.approx([0.411, 0.178, 0.127, 0.119], abs=0.03)


def test_the_preset_plots_changed_and_unchanged_boxes_apart(cli):
    cli.run("generate", "boxes", "--count", 20, "-o", "data.jsonl")
    cli.run("study", "run", "operations", "--data", "data.jsonl", "--scale", "check", *LAB)
    table = cli.run("study", "export", "operations", "--format", "markdown", *LAB)
    assert "Operations on the box" in table
    assert all(label in table for label in ("Fine-tuned, changed", "Probe, unchanged", "Random guess, changed"))
