"""Studies and runs on a real Slurm of one node, and with stand-ins for its commands where a fault has to be staged."""

import json
import os
import re
import subprocess
import time

import pytest
from small_study import SPEC, WHERE, logs_of, prepare, states, study, wait_until

ENDLESS = SPEC["settings"] | {"max-steps": 10**8}


@pytest.fixture
def staged(cli):
    """Commands that take every job and log their arguments, and an squeue that prints the file "queue"."""
    folder = cli.folder / "bin"
    folder.mkdir()
    scripts = {
        "sbatch": f'echo "$*" >>{folder}/submitted; wc -l <{folder}/submitted',
        "squeue": f"echo >>{folder}/asked; cat {folder}/queue",
        "scancel": "",
    }
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    (folder / "queue").write_text("")
    return {"PATH": f"{folder}:{os.environ['PATH']}"}


def jobs_file(cli):
    return next(cli.folder.glob("*/studies/*/slurm/jobs.json"))


def test_slurm_gives_the_same_table(cli, table, slurm):
    prepare(cli)
    options = "--on slurm --partition main --memory 1G --time 30".split()
    assert "#SBATCH --partition=main" in study(cli, "plan", *options)
    assert "sbatch failed" in cli.error(1, "study", "run", "spec.json", *WHERE, *options, "--gpus", 1, **slurm)
    # Each of these would hide the jobs, spoil them, or keep sbatch from returning.
    spoilers = {"SQUEUE_PARTITION": "other", "SQUEUE_STATES": "S", "SBATCH_PARTITION": "other", "SBATCH_WAIT": "1"}
    study(cli, "run", *options, "--array-limit", 2, **slurm, **spoilers, SBATCH_ARRAY_INX="7", SBATCH_EXPORT="NONE")
    stages = json.loads(study(cli, "status", "--json", **slurm, **spoilers))["stages"]
    assert stages[-1]["state"] == "queued" and "not in the queue" not in stages[-1]["message"]
    # Without --on it goes on where it was started, and so does not train on this machine.
    result = cli.attempt("study", "run", "spec.json", *WHERE, **slurm)
    assert result.returncode == 0 and "on Slurm" in result.stderr
    assert set(states(cli, **slurm)) == {"done"}
    assert all("Training" in log.read_text() for log in cli.folder.glob("*/studies/*/slurm/*.log"))
    assert study(cli, "export") == table


def test_slurm_requeues_on_its_warning_notices_a_lost_job_and_cancels(cli, slurm):
    prepare(cli, settings=ENDLESS)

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


def test_term_saves_a_checkpoint_and_a_cancelled_run_stays_cancelled(cli, slurm):
    prepare(cli)
    train = "train --train data.jsonl --method text --tiny-width 16 --max-steps 100000000 --out run".split()
    cli.run(*train, "--on", "slurm", **slurm)
    wait_until(lambda: json.loads(cli.run("run", "status", "run", "--json", **slurm))["step"] > 0)
    cli.run("run", "cancel", "run", **slurm, SCANCEL_PARTITION="other")
    wait_until(lambda: not subprocess.check_output(["squeue", "--noheader"], env=os.environ | slurm))
    assert (cli.folder / "run/checkpoint.safetensors").exists()
    assert json.loads((cli.folder / "run/run.json").read_text())["status"] == "stopped"


@pytest.mark.parametrize(("preempted", "requeues"), [("2026-01-05T10:00:00", True), ("None", False)])
def test_term_requeues_only_a_preempted_task(cli, staged, preempted, requeues):
    prepare(cli, settings=ENDLESS)
    scontrol = cli.folder / "bin/scontrol"
    scontrol.write_text(f'#!/bin/sh\necho "$*" >>{cli.folder}/told; echo PreemptTime={preempted}\n')
    scontrol.chmod(0o755)
    study(cli, "run", "--on", "slurm", **staged)
    variables = os.environ | staged | {"SLURM_ARRAY_JOB_ID": "1", "SLURM_ARRAY_TASK_ID": "0"}
    task = subprocess.Popen(["bash", jobs_file(cli).with_name("array-1.sh")], env=variables, start_new_session=True)
    wait_until(lambda: any('"train"' in log for log in logs_of(cli).values()))
    os.killpg(task.pid, 15)
    assert task.wait() == 1 and list(cli.folder.rglob("checkpoint.safetensors"))
    assert ("requeue 1_0" in (cli.folder / "told").read_text()) == requeues


def test_an_empty_answer_of_squeue_fails_nothing_until_it_has_lasted(cli, staged):
    prepare(cli)
    study(cli, "run", "--on", "slurm", **staged)
    assert states(cli, **staged) == states(cli, **staged) == ["queued"] * 6

    def age_the_doubt():
        record = json.loads(jobs_file(cli).read_text())
        record["unlisted-since"] = {task: time - 100 for task, time in record["unlisted-since"].items()}
        jobs_file(cli).write_text(json.dumps(record))

    age_the_doubt()
    (cli.folder / "bin/queue").write_text("1_0 PENDING\n")
    assert states(cli, **staged) == ["queued"] * 6
    # A job that has completed may have written its result where NFS does not show it yet.
    (cli.folder / "bin/queue").write_text("1_0 COMPLETED\n")
    assert states(cli, **staged) == ["queued"] * 6
    age_the_doubt()
    (cli.folder / "bin/queue").unlink()
    status = json.loads(study(cli, "status", "--json", **staged))
    assert "squeue failed" in status["doubt"] and status["stages"][0]["state"] == "queued"
    (cli.folder / "bin/queue").write_text("")
    assert states(cli, **staged) == ["failed"] + ["blocked"] * 5
    study(cli, "run", "--on", "local", **staged)
    assert states(cli, **staged) == ["done"] * 6


def test_waiting_does_not_poll_squeue(cli, staged):
    prepare(cli)
    waiter = cli.start("study", "run", "spec.json", *WHERE, "--on", "slurm", "--wait", **staged)
    wait_until((cli.folder / "bin/asked").exists)
    for stage in json.loads(study(cli, "plan", "--json", "--no-trial"))["stages"]:
        cli.run("study", "stage", SPEC["name"], *WHERE, "--stage", stage["key"], "--threads", 1)
    assert waiter.wait() == 0
    assert (cli.folder / "bin/asked").read_text().count("\n") <= 2


def test_a_task_waits_for_the_files_of_its_parent(cli, staged):
    prepare(cli)
    study(cli, "run", "--on", "slurm", **staged)
    first, second = [stage["key"] for stage in json.loads(study(cli, "status", "--json", **staged))["stages"][:2]]
    child = cli.start("study", "stage", SPEC["name"], *WHERE, "--stage", second, "--wait", "--threads", 1)
    cli.run("study", "stage", SPEC["name"], *WHERE, "--stage", first, "--threads", 1)
    assert child.wait() == 0


def test_a_cluster_gets_its_options_and_a_task_with_a_gpu_needs_it(cli, staged):
    prepare(cli)
    options = "--on slurm --qos long --constraint a100|h100 --gpus 1 --gpu-type a100 --array-limit 4".split()
    study(cli, "run", *options, **staged)
    submitted = (cli.folder / "bin/submitted").read_text().split()
    assert {"--qos=long", "--constraint=a100|h100", "--gres=gpu:a100:1", "--array=0-0%4"} <= set(submitted)
    variables = os.environ | {"SLURM_ARRAY_TASK_ID": "0", "CUDA_VISIBLE_DEVICES": ""}
    task = subprocess.run(["bash", jobs_file(cli).with_name("array-1.sh")], env=variables, capture_output=True)
    assert task.returncode == 1 and b"device cuda is not available" in task.stderr and not logs_of(cli)
    assert "qos may hold only" in cli.error(2, "study", "plan", "spec.json", *WHERE, "--on", "slurm", "--qos", "a b")


def test_a_model_is_fetched_before_anything_is_submitted(cli, staged):
    prepare(cli, model="lab/model", methods=["text"], settings={})
    failure = cli.error(1, "study", "run", "spec.json", *WHERE, "--on", "slurm", **staged, HF_HUB_OFFLINE="1")
    assert "lab/model" in failure and not (cli.folder / "bin/submitted").exists()


def test_a_study_that_format_1_submitted_resumes_on_slurm(cli, staged):
    prepare(cli)
    study(cli, "run", "--on", "slurm", "--partition", "long", "--memory", "2G", **staged)
    for name in ("launch.json", "status.json"):
        (jobs_file(cli).parent.parent / name).unlink()
    (cli.folder / "bin/submitted").unlink()
    study(cli, "run", "--no-wait", **staged)
    assert {"--partition=long", "--mem=2G"} <= set((cli.folder / "bin/submitted").read_text().split())
