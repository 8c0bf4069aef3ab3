import csv
import io
import json
import os
import random
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

WHERE = ["--workspace", "a lab's"]
SPEC = {
    "name": "trial; $(one)",
    "corpus": "data.jsonl",
    "methods": ["text", "probe", "latent", {"method": "text", "control": "equal-steps"}],
    "vary": {"annotations": [4]},
    "settings": {"train-examples": 16, "max-steps": 60, "batch-size": 4, "tiny-width": 16, "checkpoint-seconds": 0},
    "metrics": ["perplexity", "entity_accuracy"],
    "test-examples": 8,
}


def prepare(cli, **changes):
    cli.run("generate", "alchemy", "--count", 30, "-o", "data.jsonl")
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


@pytest.fixture(scope="module")
def table(tmp_path_factory, cli_in):
    """What the study gives on threads, undisturbed."""
    cli = cli_in(tmp_path_factory.mktemp("threads"))
    prepare(cli)
    study(cli, "run")
    return study(cli, "export")


@pytest.fixture(scope="module")
def slurm():
    if not shutil.which("slurmctld", path=os.environ["PATH"] + ":/usr/sbin"):
        pytest.skip("Slurm is not installed")
    script = Path(__file__).resolve().parent.parent / "slurm/cluster"
    with subprocess.Popen([script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as cluster:
        configuration = cluster.stdout.readline().strip()
        assert configuration
        yield {"SLURM_CONF": configuration}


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
    assert cli.run("example", "--workspace", "my example/").split() == ["alchemy", "textworld"]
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
    assert len(presets) == 8
    for preset in presets:
        output = cli.run("study", "run", preset, "--data", "data.jsonl", "--scale", "check", *WHERE)
        assert json.loads(cli.run("study", "export", preset, "--json", *WHERE))
        assert ("Is annotating more worth it?" in output) == (preset == "diagnose")
        assert cli.run("study", "plan", preset, "--data", "data.jsonl", "--scale", "paper", "--no-trial", *WHERE)


def test_slurm_gives_the_same_table(cli, table, slurm):
    prepare(cli)
    options = "--on slurm --partition main --memory 1G --time 30".split()
    assert "#SBATCH --partition=main" in study(cli, "plan", *options)
    assert "sbatch failed" in cli.error(1, "study", "run", "spec.json", *WHERE, *options, "--gpus", 1, **slurm)
    study(cli, "run", *options, **slurm)
    assert set(states(cli, **slurm)) <= {"queued", "running", "done"}
    wait_until(lambda: set(states(cli, **slurm)) == {"done"})
    assert study(cli, "export") == table


def test_slurm_requeues_on_its_warning_notices_a_lost_job_and_cancels(cli, slurm):
    prepare(cli, settings=SPEC["settings"] | {"max-steps": 10**8})

    def scancel(*options):
        subprocess.run(["scancel", "--state=RUNNING", "--me", *options], env=os.environ | slurm, check=True)

    def logged(text):
        return any(text in log for log in logs_of(cli).values())

    first = re.search(r"\d+", study(cli, "run", "--on", "slurm", **slurm))[0]
    wait_until(lambda: logged('"train"'))
    scancel("--batch", "--signal=USR2")

    def hurry():
        """Slurm holds a requeued job back for two minutes."""
        subprocess.run(["scontrol", "update", f"JobId={first}_0", "StartTime=now"], env=os.environ | slurm)
        time.sleep(1)

    wait_until(lambda: hurry() or logged("Resumed at step"))
    assert states(cli, **slurm) == ["running"] + ["queued"] * 5

    scancel("--full", "--signal=KILL")
    wait_until(lambda: states(cli, **slurm) == ["failed"] + ["blocked"] * 5)
    assert "ended without a result" in study(cli, "status", **slurm)

    study(cli, "run", "--on", "slurm", **slurm)
    wait_until(lambda: states(cli, **slurm)[0] == "running")
    study(cli, "cancel", **slurm)
    wait_until(lambda: states(cli, **slurm) == ["waiting"] * 6)
