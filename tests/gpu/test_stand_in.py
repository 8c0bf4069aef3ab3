"""The code that a GPU runs, with real numbers, against the processor's. tests/packages runs doctor --full on it."""

import json
import shutil
from pathlib import Path

import pytest

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
METHODS = (
    "denoise text probe linear-probe upper-bound state-to-text both-to-text auxiliary latent multitask ras".split()
)


def numbers_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    return [number for part in value for number in numbers_in(part)] if isinstance(value, list) else [value]


def assert_alike(ours, theirs, tolerance=1e-3):
    assert ours and numbers_in(ours) == pytest.approx(numbers_in(theirs), abs=tolerance)


def losses_of(run):
    events = [json.loads(line) for line in (run / "events.jsonl").read_text().splitlines()]
    return [event["losses"] for event in events if "losses" in event]


def on_both(cli, stand_in, *command, **options):
    """The lines that a command prints on the stand-in, which is the default device there, and on the processor."""
    return cli.json_lines(*command, **options, **stand_in), cli.json_lines(*command, "--device", "cpu", **options)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("family", ["bart", "t5", "decoder-only"])
def test_every_method_learns_as_on_the_processor(cli, stand_in, alchemy, small_t5, causal, family, method):
    if family != "bart" and method == "denoise":
        pytest.skip("it is for BART")
    command = ["train", "--train", alchemy / "dev.jsonl", "--method", method, "--dropout", 0, "--learning-rate", 1e-3]
    command += [
        "--model",
        {"bart": "tiny", "t5": small_t5, "decoder-only": causal}[family],
        "--max-steps",
        4,
        "--log-every",
        1,
        "--batch-size",
        5,
    ]
    command += ["--train-examples", 10, "--eval-every", 4]
    if method == "latent":
        command += ["--annotations", 8, "--rounds", 1, "--candidates", 2]
    cli.run(*command, "--out", "ours", **stand_in)
    cli.run(*command, "--out", "theirs", "--device", "cpu")
    assert json.loads((cli.folder / "ours/run.json").read_text())["device"] == "standin:0"
    assert_alike(losses_of(cli.folder / "ours"), losses_of(cli.folder / "theirs"))


def test_states_samples_metrics_and_splices_are_the_processors(cli, stand_in, alchemy):
    first, second = cli.json_lines("convert", alchemy / "dev.jsonl")[:2]
    (cli.folder / "two.jsonl").write_text(json.dumps(first) + "\n" + json.dumps(second))
    asked = [alchemy / "run", "--data", "two.jsonl"]
    assert_alike(*on_both(cli, stand_in, "predict", *asked))
    assert_alike(*on_both(cli, stand_in, "evaluate", *asked, "--json"))
    donor = ["--transcript", first["id"], "--step", 1, "--donor", second["id"], "--entity", "beaker 1"]
    splices = on_both(cli, stand_in, "splice", *asked, *donor)
    for (splice,) in splices:
        # They are ranked by their gains, some of which differ only by rounding.
        splice["sentences"].sort(key=lambda sentence: sentence["text"])
    assert_alike(*splices)


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_an_adapter_over_shared_keys_and_a_window_learns_and_answers_alike(
    cli, stand_in, alchemy, small_gemma, precision
):
    command = ["train", "--train", alchemy / "dev.jsonl", "--model", small_gemma, "--method", "multitask"]
    command += ["--lora-rank", 2, "--max-steps", 4, "--log-every", 1, "--batch-size", 5, "--learning-rate", 1e-2]
    cli.run(*command, "--out", "ours", "--precision", precision, **stand_in)
    cli.run(*command, "--out", "theirs", "--device", "cpu")
    tolerance = 1e-3 if precision == "fp32" else 5e-2
    assert_alike(losses_of(cli.folder / "ours"), losses_of(cli.folder / "theirs"), tolerance)
    lines = [{"context": "mix it " * count, "candidates": ["[START] the", " beaker"]} for count in (1, 9, 4)]
    for question in (["score"], ["complete", "--max-tokens", 20]):
        assert_alike(*on_both(cli, stand_in, *question, "--model", "ours", "-", lines=lines))


def test_t5_scores_and_writes_as_on_the_processor(cli, stand_in, small_t5):
    colours = ["red", "green", "orange and 2 red"]
    candidates = [f"the {place} beaker has 1 {colour}" for place in ("first", "last") for colour in colours]
    lines = [{"context": "mix it " * count, "candidates": candidates} for count in (1, 9, 4)]
    for command in (["score"], ["complete", "--max-tokens", 40]):
        assert_alike(*on_both(cli, stand_in, *command, "--model", small_t5, "-", lines=lines))


def test_a_full_memory_changes_no_answer(cli, stand_in, alchemy):
    command = ["predict", alchemy / "run", "--data", alchemy / "dev.jsonl", "--samples", 3, "--max-tokens", 16]
    result = cli.attempt(*command, **stand_in, STAND_IN_MB="6")
    assert result.returncode == 0 and "Memory ran out" in result.stderr
    assert_alike([json.loads(line) for line in result.stdout.splitlines()], cli.json_lines(*command, "--device", "cpu"))


def test_a_released_checkpoint_resumes_as_the_release_did(cli, stand_in):
    released = json.loads((FIXTURES / "workspace-1-resumed.json").read_text())
    for name, variables in (("processor", {}), ("stand-in", stand_in)):
        shutil.copytree(FIXTURES / "workspace-1", cli.folder / name)
        cli.run("work", "--workspace", name, "runs/multitask-1", **variables)
        assert_alike(losses_of(cli.folder / name / "runs/multitask-1"), released, 1e-4)


def test_two_devices_share_a_study_and_give_the_processors_table(cli, stand_in, alchemy):
    study = ["baked-in", "--data", alchemy / "dev.jsonl", "--scale", "check", "--replicates", 2, "--threads", 1]
    tables = []
    for workspace, variables in (("ours", stand_in | {"STAND_IN_COUNT": "2"}), ("theirs", {})):
        cli.run("study", "run", *study, "--workspace", workspace, **variables)
        tables.append(cli.json_lines("study", "export", "baked-in", "--json", "--workspace", workspace))
    assert_alike(*tables, 0.05)
    devices = {json.loads(run.read_text())["device"] for run in cli.folder.glob("ours/stages/*/run/run.json")}
    assert devices == {"standin:0", "standin:1"}
