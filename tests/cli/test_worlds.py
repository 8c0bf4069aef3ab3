"""Worlds from a folder, from a user's side."""

import json
import shutil
from pathlib import Path

import house
import pytest
from house import FLAGS, LAB, counts

FERRY = Path(__file__).resolve().parent.parent / "fixtures/worlds/ferry"
WORDING = {
    "actions": {"sail": ["sail to {2}", "sail from {1} to {2}"], "board": ["move {1}"], "land": ["move {1}"]},
    "predicates": {"ferry-at": ["the ferry is at {1}"], "route": [], "storm": ["there is a storm"]},
    "objects": {"lupa": "grey wolf", "yeti": "snow man"},
}


@pytest.fixture
def world(cli):
    folder = shutil.copytree(FERRY, cli.folder / "ferry")
    (folder / "wording.json").write_text(json.dumps(WORDING))
    return folder


def judge(cli, *sentences, after=()):
    """The verdicts that follow the problem's opening and some more steps."""
    start = cli.json_lines("generate", "ferry", "--count", 1)[0]
    start["steps"][1:] = [{"text": text} for text in after]
    house.write(cli, "start.jsonl", [start])
    lines = [{"transcript": start["id"], "step": len(after), "sentence": sentence} for sentence in sentences]
    return cli.json_lines("judge", "--data", "start.jsonl", "-", lines=lines)


def inspect(cli, *arguments):
    return json.loads(cli.run("inspect", *arguments, "--json"))


def test_the_judge_says_in_the_worlds_words_what_fails(cli, world):
    cases = {
        "Sail to the Isle.": ("coherent", "sail(Home, isle)"),
        "move grey wolf": ("coherent", "board(grey wolf, Home)"),
        "sail from isle to cape": ("incoherent", "it is not true that the ferry is at isle"),
        "sail to van": ("incoherent", "van is no place"),
        "move snow man": ("incoherent", "there is no snow man here"),
        "move the moon": ("unreadable", 'nothing here is called "moon"'),
        "dance": ("unreadable", "it fits none of the actions' wordings"),
    }
    assert [(line["verdict"], line["reason"]) for line in judge(cli, *cases)] == list(cases.values())
    crowded = judge(cli, "sail to isle", "move Billy", after=["move Billy", "move grey wolf"])
    assert crowded[0]["reason"] == "Billy is aboard and grey wolf is aboard"
    assert ["Billy", "at", "Home"] in crowded[1]["state"]


def test_generated_transcripts_replay_from_their_text_alone(cli, world):
    made = cli.json_lines("generate", "ferry", "--count", 40, "--length", 5, "--scramble", 6, "--draw-splits")
    assert {len(one["steps"]) for one in made} == {6} and {one["split"] for one in made} == {"train", "dev", "test"}
    assert len({json.dumps(one["steps"]) for one in made}) == 40
    assert not any("route" in step["text"] for one in made for step in one["steps"])
    bare = [{"background": one["background"], "steps": [{"text": s["text"]} for s in one["steps"]]} for one in made]
    replayed = cli.attempt("convert", house.write(cli, "bare.jsonl", bare), "--world", "ferry")
    assert replayed.stderr == ""
    for one, line in zip(made, replayed.stdout.splitlines(), strict=True):
        worded = [[fact for fact in step["states"]["gold"] if fact[1] != "route"] for step in one["steps"]]
        assert [step["states"]["gold"] for step in json.loads(line)["steps"]] == worded


def test_splits_share_no_problem_where_there_are_enough(cli, world):
    for name in "abcd":
        shutil.copy(world / "problems/bay.pddl", world / f"problems/{name}.pddl")
    made = cli.json_lines("generate", "ferry", "--count", 60, "--draw-splits")
    assert len({one["split"] for one in made}) == 3
    assert len({(one["group"], one["split"]) for one in made}) == 5


def test_what_cannot_be_replayed_is_counted_and_audited(cli):
    opening = (
        "At first the red block is on the table, the blue block is on the red block and nothing is on the blue block."
    )
    steps = [
        {"text": text} for text in (opening, "put the red block on the blue block", "put the blue block on the table")
    ]
    wrong = [steps[0], steps[2] | {"states": {"gold": [["blue block", "on-table", "true"]]}}]
    data = house.write(cli, "own.jsonl", [{"steps": steps}, {"steps": wrong}, {"steps": [{"text": "Hello."}] * 2}])
    report = inspect(cli, data, "--world", "blocks")
    broken = report["audit"]["broken_rules"]
    assert (broken["count"], broken["cases"][0]["step"]) == (1, 1)
    assert "it is not true that the red block is free" in broken["cases"][0]["detail"]
    assert report["audit"]["simulator_disagreements"]["count"] == 1
    warnings = counts(house.train(cli, data, "--world", "blocks"))
    assert [warnings[kind] for kind in ("unread_openings", "partly_read_openings", "unreplayed_steps")] == [1, 2, 1]


def test_a_guessed_type_and_an_ambiguous_step_are_counted(cli, world):
    (world / "wording.json").write_text(json.dumps({"actions": {"board": "someone boards"}}))
    steps = [{"text": "Home is ferry at. Billy is at Home. Nanny is at Home."}, {"text": "someone boards"}]
    warnings = " ".join(inspect(cli, house.write(cli, "own.jsonl", [{"steps": steps}]), "--world", "ferry")["warnings"])
    assert '"Billy" has no type' in warnings and "though it could be board(Nanny, Home)" in warnings


def test_a_file_carries_its_world_in_any_order_and_says_when_that_is_lost(cli, world):
    lines = cli.run("generate", "ferry", "--count", 3).splitlines()
    (cli.folder / "tail.jsonl").write_text("\n".join(lines[1:]))
    assert "--world" in cli.error(1, "inspect", "tail.jsonl")
    assert inspect(cli, "tail.jsonl", "--world", "ferry")["domains"] == ["ferry"]
    shutil.rmtree(world)
    (cli.folder / "turned.jsonl").write_text("\n".join(reversed(lines)))
    assert inspect(cli, "turned.jsonl")["audit"]["broken_rules"] == {"count": 0, "checked": 24, "cases": []}


def test_from_a_domain_and_a_problem_to_states_and_a_coherence_curve(cli):
    (cli.folder / "mine").mkdir()
    for file in (FERRY / "domain.pddl", FERRY / "problems/bay.pddl"):
        shutil.copy(file, cli.folder / "mine")
    cli.run("generate", "mine", "--count", 60, "--length", 3, "--scramble", 9, "--draw-splits", "-o", "data.jsonl")
    shutil.rmtree(cli.folder / "mine")
    shape = ["--max-steps", 150, "--batch-size", 8, "--tiny-width", 48]
    cli.run("train", "--train", "data.jsonl", "--method", "multitask", "--out", "run", *shape)
    metrics = json.loads(cli.run("evaluate", "run", "--data", "data.jsonl", "--json"))["metrics"]
    assert {"coherence", "recall", "valid_next_sentence", "contrastive_accuracy", "entity_accuracy"} <= set(metrics)
    assert metrics["coherence"]["value"] > 0 and metrics["fact_f1"]["value"] > 0
    faults = json.loads(cli.run("errors", "run", "--data", "data.jsonl"))["faults"]
    assert any(kind.startswith("needs ") for kind in faults)

    cli.run("study", "run", "annotations", "--data", "data.jsonl", "--scale", "check", *LAB)
    rows = json.loads(cli.run("study", "export", "annotations", "--json", *LAB))
    assert {row["annotations"] for row in rows if row["metric"] == "coherence"} == {2, 4}


def test_a_stage_is_trained_again_when_its_world_changes(cli, world):
    made = cli.json_lines("generate", "ferry", "--count", 20)
    house.write(cli, "house.jsonl", [{"background": one["background"], "steps": one["steps"]} for one in made])

    def stages():
        cli.run("study", "run", house.spec(cli, world="ferry"), *LAB)
        return {stage["key"] for stage in house.status(cli)["stages"]}

    before = stages()
    assert stages() == before
    (world / "domain.pddl").write_text((world / "domain.pddl").read_text().replace("(imply (storm) (= ?to Home))", ""))
    assert not stages() & before


def test_a_run_keeps_its_world_and_asks_for_it(cli, world):
    made = cli.json_lines("generate", "ferry", "--count", 10)
    data = house.write(cli, "own.jsonl", [{"background": one["background"], "steps": one["steps"]} for one in made])
    cli.run("train", "--train", data, "--world", "ferry", "--method", "text", "--out", "run", *FLAGS)
    assert "--world" in cli.error(1, "evaluate", "run", "--data", data)
    assert "coherence" in cli.run("evaluate", "run", "--data", data, "--world", "ferry")


def test_the_whole_wording_is_a_wording(cli, world):
    before = cli.json_lines("generate", "ferry", "--count", 5)
    (world / "wording.json").write_text(cli.run("wording", "ferry"))
    assert json.loads((world / "wording.json").read_text())["predicates"]["swapped"] == ["{1} is swapped {2} {3}"]
    assert [one["steps"] for one in cli.json_lines("generate", "ferry", "--count", 5)] == [
        one["steps"] for one in before
    ]


def test_an_action_with_very_many_groundings(cli):
    (cli.folder / "wide").mkdir()
    (cli.folder / "wide/domain.pddl").write_text("""(define (domain wide) (:predicates (marked ?x) (free ?x))
        (:action mark :parameters (?a ?b ?c ?d ?e ?f ?g ?h) :precondition (not (marked ?h)) :effect (marked ?h))
        (:action never :parameters (?a ?b ?c ?d ?e ?f ?g ?h)
            :precondition (and (free ?a) (free ?b) (free ?c) (free ?d) (free ?e) (not (free ?h)))
            :effect (marked ?h)))""")
    names = [f"o{number}" for number in range(100)]
    facts = " ".join(f"(free {name})" for name in names)
    (cli.folder / "wide/p.pddl").write_text(f"(define (problem p) (:objects {' '.join(names)}) (:init {facts}))")
    cli.run("generate", "wide", "--count", 10, "--length", 2, "-o", "data.jsonl")
    house.train(cli, "data.jsonl")
    assert (
        "actions are possible" in cli.attempt("evaluate", "run", "--data", "data.jsonl", "--metrics", "recall").stderr
    )
