"""Studies and runs on a real sshd on loopback, whose python3 has PyTorch."""

import json
import shutil
import signal
import sys
from pathlib import Path

from small_study import SPEC, WHERE, logs_of, prepare, states, study, wait_until

TESTS = Path(__file__).resolve().parent.parent
ON_HOST = ["--on", "ssh", "--host", "gpu-box"]
ENDLESS = SPEC["settings"] | {"max-steps": 10**8}
TRAIN = "train --train data.jsonl --method multitask --tiny-width 16 --batch-size 4 --threads 1".split()


def status(cli):
    return json.loads(study(cli, "status", "--json"))


def weights_in(folder):
    return list(folder.rglob("model.safetensors"))


def test_a_study_gives_the_same_table_and_weights_come_when_asked_for(cli, host, table):
    prepare(cli)
    folder = '-a lab\'s $(touch pwned) `files`; "here"'
    study(cli, "run", *ON_HOST, f"--remote-folder={folder}")
    assert [path.name for path in host.home.iterdir()] == [folder]
    assert len(host.connections()) == 1 and "lab" not in host.connections()[0] and "Strict" not in host.connections()[0]
    host.order("cut")
    assert study(cli, "export") == table and states(cli) == ["done"] * 6 and len(logs_of(cli)) == 6
    assert not weights_in(cli.folder) and len(host.connections()) == 1

    host.order("mend")
    run = cli.folder / WHERE[1] / "stages" / status(cli)["stages"][2]["key"] / "run"
    assert json.loads((run / "run.json").read_text())["train"]["path"].startswith(str(cli.folder))
    assert cli.json_lines("predict", run, "--data", "data.jsonl", "--samples", 0)[0]["state"]["beaker 1"]
    assert weights_in(cli.folder) == [run / "model/model.safetensors"]
    assert study(cli, "fetch") == "Runs with their weights here: 6\n"


def test_work_outlives_a_cut_connection_and_is_stopped_and_resumed_there(cli, host):
    prepare(cli, settings=ENDLESS)
    follower = cli.start("study", "run", "spec.json", *WHERE, "--threads", 1, *ON_HOST)
    wait_until(lambda: any('"train"' in log for log in logs_of(cli).values()))
    host.order("cut")
    while "cannot be reached" not in (line := follower.stderr.readline()):
        assert line
    known = status(cli)
    assert "gpu-box cannot be reached" in known["doubt"] and known["stages"][0]["state"] == "running"
    assert "cannot be reached" in cli.error(1, "study", "cancel", "spec.json", *WHERE)

    before = logs_of(cli)
    host.order("mend")
    wait_until(lambda: logs_of(cli) != before)
    follower.send_signal(signal.SIGINT)
    assert "continues on gpu-box" in follower.communicate()[1]
    assert status(cli)["worker"] and "still running on gpu-box" in cli.error(
        1, "study", "run", "spec.json", *WHERE, "--on", "local"
    )

    study(cli, "cancel")
    wait_until(lambda: not status(cli)["worker"])
    assert states(cli) == ["waiting"] * 6
    study(cli, "run", "--no-wait")
    wait_until(lambda: status(cli) and any("Resumed at step" in log for log in logs_of(cli).values()))
    [there] = host.home.rglob("events.jsonl")
    assert there.read_text().startswith(*logs_of(cli).values()) and not list(cli.folder.rglob("checkpoint*"))


def test_what_was_done_here_is_not_done_again_there(cli, host, table):
    prepare(cli, methods=["text"])
    study(cli, "run")
    before = logs_of(cli)
    prepare(cli)
    study(cli, "run", *ON_HOST)
    assert study(cli, "export") == table and before.items() <= logs_of(cli).items()
    assert {log.read_text() for log in host.home.rglob("stages/*/run/events.jsonl")} >= set(before.values())


def test_a_failure_there_is_shown_here_and_retried_there(cli, host, table):
    prepare(cli)
    study(cli, "run", *ON_HOST, "--name", "first", "--replicates", 1, "--keep", "none", "--no-wait")
    cli.run("study", "run", "first", *WHERE, "--threads", 1)
    [stages] = host.home.rglob("stages")
    key = json.loads(study(cli, "plan", "--json", "--no-trial", "--replicates", 2))["stages"][-1]["key"]
    (stages / key).mkdir()
    (stages / key / "run").write_text("in the way")
    result = cli.attempt("study", "run", "spec.json", *WHERE, "--replicates", 2, "--threads", 1, *ON_HOST)
    assert result.returncode == 1 and "1 failed" in result.stderr and states(cli)[-1] == "failed"
    (stages / key / "run").unlink()
    cli.run("study", "run", SPEC["name"], *WHERE)
    assert study(cli, "export").startswith(table) and set(states(cli)) == {"done"}


def test_a_run_equals_the_local_one_and_can_start_another(cli, host):
    prepare(cli)
    for out, place in (("here", []), ("there", ON_HOST)):
        output = cli.run(*TRAIN, "--max-steps", 30, "--out", out, *place)
    assert "are on the host" in output and not weights_in(cli.folder / "there")
    assert "max-steps 30, not 31" in cli.error(1, *TRAIN, "--max-steps", 31, "--out", "there")
    cli.run("run", "fetch", "there")
    assert weights_in(cli.folder / "there")[0].read_bytes() == weights_in(cli.folder / "here")[0].read_bytes()
    held_out = ["--data", "data.jsonl", "--split", "held-out", "--metrics", "perplexity", "--json"]
    assert cli.run("evaluate", "there", *held_out) == cli.run("evaluate", "here", *held_out)

    probe = "train --train data.jsonl --method probe --max-steps 5 --from here --out probe".split()
    cli.run(*probe, *ON_HOST)
    record = json.loads((cli.folder / "probe/run.json").read_text())
    assert record["parent_fingerprint"] and record["settings"]["model"] == str(cli.folder / "here")


def test_a_run_moves_to_the_host_with_its_checkpoint_and_early_weights_are_replaced(cli, host):
    prepare(cli)
    command = [*TRAIN, "--max-steps", 1500, "--eval-every", 10, "--dev-examples", 2, "--out", "run"]
    local = cli.start(*command)
    wait_until((cli.folder / "run/model/config.json").exists)
    local.send_signal(signal.SIGINT)
    assert local.wait() == 1
    submission = cli.start(*command, *ON_HOST, "--no-wait")
    # The run could end before a cancellation had come over SSH, so the request to stop is left in its folder directly.
    wait_until(lambda: any("Resumed" in log.read_text() for log in host.home.rglob("events.jsonl")))
    (next(host.home.rglob("events.jsonl")).parent / "launch/stop").touch()
    assert submission.wait() == 0
    wait_until(lambda: cli.run("run", "status", "run").startswith("stopped"))
    cli.run("run", "fetch", "run")
    early = weights_in(cli.folder)[0].read_bytes()
    cli.run(*command, "--no-wait")
    [record] = host.home.rglob("run.json")
    wait_until(lambda: json.loads(record.read_text())["status"] == "finished")
    cli.run("evaluate", "run", "--data", "data.jsonl", "--metrics", "perplexity")
    assert weights_in(cli.folder)[0].read_bytes() == weights_in(host.home)[0].read_bytes() != early


def test_a_run_that_cannot_start_there_says_why(cli, host):
    prepare(cli)
    assert "on gpu-box: device cuda is not available" in cli.error(
        1, *TRAIN, "--out", "a", "--device", "cuda", *ON_HOST
    )
    host.set_up(HF_HUB_OFFLINE=1)
    result = cli.attempt(*TRAIN, "--out", "b", "--model", "lab/none", *ON_HOST)
    assert result.returncode == 1 and "lab/none" in result.stderr and cli.run("run", "status", "b").startswith("failed")
    before = host.connections()
    assert "missing" in cli.error(1, *TRAIN, "--out", "c", "--layer", "missing", *ON_HOST)
    for option in (["--slurm"], ["--torch", "x"], ["--gpus", 1]):
        assert "--on ssh" in cli.error(2, *TRAIN, "--out", "c", *option)
    assert host.connections() == before and not (cli.folder / "c").exists()


def test_the_further_checkpoint_wins_and_a_running_run_is_not_redefined(cli, host):
    prepare(cli)
    command = [*TRAIN, "--max-steps", 10**8, "--log-every", 1, "--out", "run"]
    events = cli.folder / "run/events.jsonl"
    cli.run(*command, *ON_HOST, "--no-wait")
    assert "holds a run with" in cli.error(1, *command, "--seed", 2, *ON_HOST)
    wait_until(lambda: cli.json_lines("run", "status", "run", "--json")[0]["step"] > 0)
    cli.run("generate", "alchemy", "--count", 30, "--seed", 2, "-o", "other.jsonl")
    assert "other training data" in cli.error(1, *command, "--train", "other.jsonl")
    cli.run("run", "cancel", "run")
    wait_until(lambda: cli.run("run", "status", "run").startswith("stopped"))
    there = json.loads((cli.folder / "run/run.json").read_text())["steps"]

    lines = events.read_text().count("\n")
    local = cli.start(*command, "--on", "local")
    wait_until(lambda: events.read_text().count("\n") > lines + there + 20)
    local.send_signal(signal.SIGINT)
    local.wait()
    here = json.loads((cli.folder / "run/run.json").read_text())["steps"]
    cli.run(*command, *ON_HOST, "--no-wait")
    wait_until(lambda: cli.run("run", "status", "run") and "Resumed" in events.read_text())
    assert here > there and f"Resumed at step {here}." in events.read_text()


def test_finished_stages_keep_their_weights_when_the_work_moves(cli, host, table):
    prepare(cli, methods=["text"])
    study(cli, "run", *ON_HOST)
    before = logs_of(cli)
    prepare(cli, methods=["text", "probe"])
    study(cli, "run", *ON_HOST, "--remote-folder", "second")
    prepare(cli)
    study(cli, "run", "--on", "local")
    assert before.items() <= logs_of(cli).items() and study(cli, "export") == table
    assert study(cli, "fetch") == "Runs with their weights here: 6\n"


def test_slurm_on_the_far_side(cli, host, slurm):
    prepare(cli, methods=["text"])
    host.set_up(**slurm)
    assert "Submitted the job arrays" in study(cli, "run", *ON_HOST, "--partition", "main")
    assert states(cli) == ["done"] * 2 and len(list(host.home.rglob("slurm/*_0.log"))) == 2
    assert "Submitted the job arrays" in cli.run(*TRAIN, "--max-steps", 5, "--out", "run", *ON_HOST, "--slurm")
    assert cli.run("run", "status", "run") == "finished at step 5 of 5\n"


def test_the_hosts_gpu_is_used_and_an_old_one_is_named(cli, host, mock):
    prepare(cli)
    host.set_up(**mock)
    assert "has    cuda:0: Mock sm_90" in cli.run("doctor", *ON_HOST)
    assert "on cuda:0" in cli.attempt(*TRAIN, "--max-steps", 3, "--out", "run", *ON_HOST).stderr
    host.set_up(**mock, MOCK_CC=70)
    assert "lacks  cuda:0 (Mock sm_70, compute capability 7.0) is too old" in cli.run("doctor", *ON_HOST)


def test_testing_a_machine_says_what_it_has_and_lacks(cli, host):
    first, second = cli.run("doctor", "--host", "gpu-box"), cli.run("doctor", "--host", "gpu-box")
    assert "sent just now" in first and "sent just now" not in second and "LibTorch 2.11" in second
    host.set_up(PATH="/usr/bin:/bin")
    result = cli.attempt("doctor", "--host", "gpu-box")
    assert result.returncode == 1 and "takes your key" in result.stdout and "needs PyTorch 2.11" in result.stdout
    assert "can run there" in cli.run("doctor", "--host", "gpu-box", "--torch", sys.prefix)
    result = cli.attempt("doctor", "--host", "stranger")
    assert result.returncode == 1 and "Host key verification failed" in result.stdout
    assert "not a host's name" in cli.error(2, "doctor", "--host=-oProxyCommand=true")


def test_another_accounts_workspace_connects_nowhere(cli, host):
    prepare(cli, settings=ENDLESS)
    study(cli, "run", *ON_HOST, "--no-wait")
    shutil.move(cli.folder / WHERE[1], cli.folder / "moved")
    where = [SPEC["name"], "--workspace", "moved"]
    assert json.loads(cli.run("study", "status", *where, "--json"))["worker"]
    [launch] = cli.folder.rglob("launch.json")
    launch.write_text(json.dumps(json.loads(launch.read_text()) | {"account": ""}))
    before = host.connections()
    assert "another machine or account" in json.loads(cli.run("study", "status", *where, "--json"))["doubt"]
    for action in ("run", "cancel"):
        assert "--on ssh --host gpu-box" in cli.error(1, "study", action, *where)
    assert host.connections() == before
    assert "A worker has it already" in cli.run("study", "run", *where, *ON_HOST, "--no-wait")
