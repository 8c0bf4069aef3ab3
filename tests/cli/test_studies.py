import csv
import io
import json
import random
import time

from small_study import SPEC, WHERE, logs_of, prepare, states, study, wait_until


def test_only_what_is_new_is_trained(cli, table):
    prepare(cli)
    plan = json.loads(study(cli, "plan", "--json"))["stages"]
    assert len(plan) == 6 and all(stage["seconds"] > 0 and stage["bytes"] > 0 for stage in plan)
    assert not (cli.folder / WHERE[1]).exists()
    racers = [cli.start("study", "run", "spec.json", *WHERE, "--threads", 1) for _ in range(2)]
    assert [racer.wait() for racer in racers] == [0, 0]
    logs = logs_of(cli)
    assert [log.count('"start"') for log in logs.values()] == [1] * 6
    study(cli, "run")
    assert logs_of(cli) == logs and study(cli, "export") == table

    study(cli, "run", "--replicates", 2)
    assert len(logs_of(cli)) == 11 and logs.items() <= logs_of(cli).items()
    rows = list(csv.DictReader(io.StringIO(study(cli, "export"))))
    assert [row["seed"] for row in rows] == ["1"] * 5 + ["2"] * 5
    assert [float(row["value"]) for row in rows] == [row["value"] for row in json.loads(study(cli, "export", "--json"))]


def test_stages_at_once_give_the_same_table(cli, table):
    prepare(cli)
    study(cli, "run", "--jobs", 3)
    assert study(cli, "export") == table
    assert [log.count('"start"') for log in logs_of(cli).values()] == [1] * 6


def test_killing_it_changes_nothing(cli, table):
    prepare(cli)
    draw = random.Random(1)
    for started in (1, 2, 3, 4, 5, 5, 6):
        process = cli.start("study", "run", "spec.json", *WHERE, "--threads", 1)
        before = logs_of(cli)
        wait_until(lambda: process.poll() is not None or (len(now := logs_of(cli)) >= started and now != before))  # noqa: B023
        time.sleep(draw.uniform(0, 0.1))
        process.kill()
        process.communicate()
        assert "running" not in states(cli)
    study(cli, "run")
    assert any("Resumed at step" in log for log in logs_of(cli).values())
    assert study(cli, "export") == table


def test_a_failure_stops_only_its_dependants_and_can_be_retried(cli, table):
    prepare(cli)
    key = json.loads(study(cli, "plan", "--json", "--no-trial"))["stages"][3]["key"]
    obstacle = cli.folder / WHERE[1] / "stages" / key / "run"
    obstacle.parent.mkdir(parents=True)
    obstacle.write_text("in the way")
    assert "1 of 6 stages failed, which blocks 1 more" in cli.error(
        1, "study", "run", "spec.json", *WHERE, "--threads", 1
    )
    assert states(cli) == ["done", "done", "done", "failed", "blocked", "done"]
    obstacle.unlink()
    study(cli, "run")
    assert study(cli, "export") == table


def test_a_background_worker_outlives_its_starter_and_removes_spare_weights(cli, table):
    prepare(cli, keep="none")
    study(cli, "run", "--on", "background")
    wait_until(lambda: (status := json.loads(study(cli, "status", "--json")))["finished"] and not status["worker"])
    assert study(cli, "export") == table and not list(cli.folder.rglob("*.safetensors"))
    prepare(cli, keep="none", methods=[*SPEC["methods"], "linear-probe"])
    assert states(cli) == ["done"] * 6
    study(cli, "run")
    assert study(cli, "export").startswith(table)


def test_only_the_last_point_keeps_its_weights_and_is_surveyed(cli):
    settings = SPEC["settings"] | {"max-steps": 2}
    prepare(cli, keep="last-point", methods=["text"], vary={"train-examples": [4, 8]}, replicates=2, settings=settings)
    study(cli, "run")
    [kept] = [model.parent.parent for model in cli.folder.rglob("*.safetensors")]
    assert {"train-examples": 8, "seed": 1}.items() <= json.loads((kept / "run.json").read_text())["settings"].items()
    assert study(cli, "survey") == "Runs with a survey: 1\n"
    assert [survey.parent.parent for survey in cli.folder.rglob("surveys/*.json")] == [kept]


def test_the_example_unpacks_into_a_new_folder_only(cli):
    assert cli.run("example", "--workspace", "my example/").split() == ["alchemy", "blocks", "textworld"]
    assert json.loads(cli.run("study", "status", "textworld", "--json", "--workspace", "my example"))["finished"]
    assert "new or empty folder" in cli.error(1, "example", "--workspace", ".")


def test_a_misspelt_key_is_named(cli):
    for changes, key in (({"replicate": 2}, "replicate"), ({"vary": {"anotations": [1]}}, "anotations")):
        prepare(cli, **changes)
        assert f'"{key}"' in cli.error(1, "study", "plan", "spec.json", *WHERE)


def test_every_preset_runs(cli):
    cli.run("generate", "alchemy", "--count", 30, "-o", "data.jsonl")
    transcripts = cli.json_lines("convert", "data.jsonl")
    for step in (step for transcript in transcripts for step in transcript["steps"]):
        step["states"]["left"] = step["states"]["gold"][:3]
    (cli.folder / "data.jsonl").write_text("\n".join(map(json.dumps, transcripts)))
    presets = [line.split()[0] for line in cli.run("study", "--help").split("Presets:\n")[1].splitlines() if line]
    assert len(presets) == 11
    presets.remove("operations")  # It needs Boxes, with which test_boxes.py runs it.
    for preset in presets:
        model = ["--model", "tiny-causal"] if preset == "prompting" else []
        output = cli.run("study", "run", preset, "--data", "data.jsonl", "--scale", "check", *model, *WHERE)
        assert json.loads(cli.run("study", "export", preset, "--json", *WHERE))
        assert ("Is annotating more worth it?" in output) == (preset == "diagnose")
        assert cli.run("study", "plan", preset, "--data", "data.jsonl", "--scale", "paper", "--no-trial", *WHERE)
