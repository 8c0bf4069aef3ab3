"""The command line's contract: output, exit status and messages."""

import json
import re
import signal
import time

import pytest

OPENING = "1:gg 2:_ 3:r 4:_ 5:_ 6:_ 7:yy"
SCONE = f"dev-1\t{OPENING}\tpour the red into the last one\t1:gg 2:_ 3:_ 4:_ 5:_ 6:_ 7:yyr\n"
METRICS = "perplexity bits_per_byte entity_accuracy world_accuracy nontrivial_accuracy"
METRICS += " fact_f1 contrastive_accuracy coherence recall"


def training(alchemy, out, *more):
    data = ["--train", alchemy / "train.jsonl", "--dev", alchemy / "dev.jsonl"]
    return ["train", *data, "--model", "tiny", "--method", "multitask", "--out", out, *more]


def test_inspect_convert_and_judge(cli):
    (cli.folder / "data").write_text(SCONE)
    [summary] = cli.json_lines("inspect", "data", "--json")
    assert [summary[key] for key in ("transcripts", "steps", "layers", "warnings")] == [1, 2, ["gold"], []]
    cli.run("convert", "data", "-o", "native")
    assert cli.run("convert", "native") == (cli.folder / "native").read_text() == cli.run("convert", "data")

    sentences = ["mix it", "drain the second beaker", "beaker the into the"]
    lines = [{"transcript": "dev-1", "step": 1, "sentence": sentence} for sentence in sentences]
    verdicts = cli.json_lines("judge", "--data", "data", "-", lines=lines)
    assert [line["verdict"] for line in verdicts] == ["coherent", "incoherent", "unreadable"]
    assert verdicts[0]["state"][6] == ["beaker 7", "contents", "brown brown brown"]
    assert "empty" in verdicts[1]["reason"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"transcript": "other"}, "no transcript"),
        ({"step": 2}, "from 0 to 1"),
        ({"step": -1}, "from 0 to 1"),
        ({"step": 0.5}, "whole number"),
        ({"sentence": None}, "must be a string"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_printed(cli, change, cause):
    (cli.folder / "data").write_text(SCONE)
    good = {"transcript": "dev-1", "step": 1, "sentence": "mix it"}
    message = cli.error(1, "judge", "--data", "data", "-", lines=[good, good | change])
    assert "line 2" in message and cause in message


def test_a_failed_conversion_keeps_the_old_output(cli):
    (cli.folder / "data").write_text(SCONE + "dev-2\t1:gg\n")
    (cli.folder / "out").write_text("old")
    assert "data, line 2" in cli.error(1, "convert", "data", "-o", "out")
    assert (cli.folder / "out").read_text() == "old"
    assert "absent" in cli.error(1, "inspect", "absent")


def test_a_message_that_quotes_half_a_character_is_still_utf8(cli):
    (cli.folder / "data").write_text("{“steps”: []}", encoding="utf-8")
    assert "line 1: invalid JSON" in cli.error(1, "inspect", "data")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--batch-size 0", "batch-size"),
        ("--learning-rate 0,5", "learning-rate"),
        ("--method guess", "multitask"),
        ("--device tpu", "device"),
        ("--precision fp8", "precision"),
        ("--no-such-flag", "no-such-flag"),
    ],
)
def test_wrong_usage_writes_nothing(cli, alchemy, options, cause):
    assert cause in cli.error(2, *training(alchemy, "run", *options.split()))
    assert not (cli.folder / "run").exists()


def test_evaluate_and_predict_agree(cli, alchemy):
    asked = [alchemy / "run", "--data", alchemy / "dev.jsonl"]
    [result] = cli.json_lines("evaluate", *asked, "--json")
    metrics = result["metrics"]
    assert list(metrics) == [*METRICS.split(), "valid_next_sentence"]
    assert all(
        metric["low"] <= metric["value"] <= metric["high"] and "baseline" in metric for metric in metrics.values()
    )

    predictions = cli.json_lines("predict", *asked)
    right = [entity["right"] for line in predictions for entity in line["state"].values()]
    coherent = [sample["verdict"] == "coherent" for line in predictions for sample in line["samples"]]
    assert (len(right), len(coherent)) == (6 * 4 * 7, 6 * 4 * 5)
    assert metrics["entity_accuracy"]["value"] == pytest.approx(sum(right) / len(right))
    assert metrics["coherence"]["value"] == pytest.approx(sum(coherent) / len(coherent))

    [chosen] = cli.json_lines("evaluate", *asked, "--json", "--metrics", "coherence")
    assert chosen["metrics"] == {"coherence": metrics["coherence"]}
    assert "entity_accuracy" in cli.error(2, "evaluate", *asked, "--metrics", "accuracy")


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_command_resumes_to_the_same_weights(cli, alchemy, interruption):
    options = "--max-steps 120 --batch-size 8 --dropout 0.1 --log-every 1 --checkpoint-seconds 0".split()
    cli.run(*training(alchemy, "unbroken", *options))
    process = cli.start(*training(alchemy, "broken", *options))
    log = cli.folder / "broken/events.jsonl"
    while process.poll() is None and not (log.exists() and log.read_text().count("\n") > 20):
        time.sleep(0.005)
    process.send_signal(interruption)
    process.communicate()
    assert process.returncode == (1 if interruption == signal.SIGINT else -signal.SIGKILL)
    assert "Resumed at step" in cli.attempt(*training(alchemy, "broken", *options)).stderr
    weights = [(cli.folder / run / "model/model.safetensors").read_bytes() for run in ("broken", "unbroken")]
    assert weights[0] == weights[1]


def test_a_probe_starts_from_a_run(cli, alchemy):
    cli.run(*training(alchemy, "probe", "--method", "probe", "--from", alchemy / "run", "--max-steps", 2))
    assert json.loads((cli.folder / "probe/run.json").read_text())["settings"]["model"] == str(alchemy / "run")
    assert "not a run" in cli.error(1, *training(alchemy, "other", "--from", "nowhere"))


def test_score_refuses_what_it_would_have_to_cut(cli, alchemy):
    lines = [{"context": "mix it " * 2000, "candidates": ["mix"]}]
    assert "line 1: the context has" in cli.error(1, "score", "--model", alchemy / "run", "-", lines=lines)


@pytest.mark.parametrize("instructions", ["default", "avx2", ""])
def test_doctor_passes_with_each_set_of_kernels(cli, instructions):
    variables = {"ATEN_CPU_CAPABILITY": instructions} if instructions else {}
    assert "All checks passed" in cli.run("doctor", "--device", "cpu", **variables)


def test_a_crash_in_doctor_names_its_check(cli):
    doctor = cli.start("doctor", "--full", "--report", "report.txt")
    while "ok  " not in (line := doctor.stdout.readline()):
        assert line
    doctor.send_signal(signal.SIGSEGV)
    assert doctor.wait() == 1
    assert re.search(r"FAILED \w+ \(cpu, fp32\): the program crashed", (cli.folder / "report.txt").read_text())
