"""Whatever happens to a command, repeating it gives what an undisturbed one gives."""

import json
import random
import shutil
import time
from pathlib import Path

import pytest
from safetensors.numpy import load_file, save_file

OPTIONS = (
    "--method multitask --max-steps 400 --batch-size 2 --tiny-width 16 --eval-every 3 --dev-examples 4 --threads 1"
)


def training(alchemy, *more):
    data = ["--train", alchemy / "dev.jsonl", "--out", "lab/run"]
    return ["train", *data, *OPTIONS.split(), "--checkpoint-seconds", 0, "--log-every", 1, *more]


def weights(cli):
    return (cli.folder / "lab/run/model/model.safetensors").read_bytes()


def events(cli):
    log = cli.folder / "lab/run/events.jsonl"
    lines = log.read_text().split("\n") if log.exists() else []
    return [json.loads(line) for line in lines if line.endswith("}") and line.count("{") == line.count("}")]


def kill_when(process, condition, delay=0.0):
    while process.poll() is None and not condition():
        time.sleep(0.001)
    time.sleep(delay)
    assert process.poll() is None, process.communicate()
    process.kill()
    process.communicate()


def failing_disk(cli, **room):
    library = Path(cli.program).parent.parent / "tests/faults/libstatelens_failing_disk.so"
    return {"LD_PRELOAD": str(library), "FAILING_FOLDER": str(cli.folder / "lab"), **room}


@pytest.fixture(scope="module")
def undisturbed(alchemy, tmp_path_factory, cli_in):
    cli = cli_in(tmp_path_factory.mktemp("undisturbed"))
    cli.run(*training(alchemy))
    return weights(cli)


def test_forty_kills_of_training_and_its_saving(cli, alchemy, undisturbed):
    """It saves a checkpoint at each step and often a model, so most kills fall into a save."""
    draw = random.Random(1)
    for _ in range(40):
        before = len(events(cli))
        kill_when(cli.start(*training(alchemy)), lambda: len(events(cli)) > before + 3, draw.uniform(0, 0.01))  # noqa: B023
    cli.run(*training(alchemy))
    assert weights(cli) == undisturbed
    log = [event for event in events(cli) if event["event"] != "notice"]
    assert all(a["step"] - b["step"] <= 1 for a, b in zip(log, log[1:], strict=False) if b["event"] == "start")
    assert not list(cli.folder.rglob(".partial-*"))


def test_fifteen_kills_of_a_conversion(cli):
    cli.run("generate", "alchemy", "--count", 1500, "-o", "data")
    draw = random.Random(2)
    for attempt in range(15):
        output = cli.folder / str(attempt) / "out"
        output.parent.mkdir()
        output.write_text("old")
        process = cli.start("convert", "data", "-o", output)
        while process.poll() is None and len(list(output.parent.iterdir())) == 1:
            pass
        time.sleep(draw.uniform(0, 0.002))
        process.kill()
        process.communicate()
        assert output.read_text() in ("old", (cli.folder / "data").read_text())


def test_a_disk_that_fills_or_is_read_only(cli, alchemy, undisturbed):
    assert "Read-only file system" in cli.error(1, *training(alchemy), **failing_disk(cli))
    for room in (0, 500, 3000, 300_000, 2_000_000, 9_000_000):
        assert "No space left on device" in cli.error(
            1, *training(alchemy), **failing_disk(cli, FAILING_ROOM=str(room))
        )
    cli.run("evaluate", "lab/run", "--data", alchemy / "dev.jsonl", "--metrics", "perplexity", **failing_disk(cli))
    assert "Resumed at step" in cli.attempt(*training(alchemy)).stderr
    assert weights(cli) == undisturbed


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:-4096] + bytes(4096), lambda _: b""])
def test_a_damaged_checkpoint_and_log(cli, alchemy, undisturbed, damage):
    process = cli.start(*training(alchemy))
    while len(events(cli)) < 30:
        time.sleep(0.001)
    process.terminate()
    process.communicate()
    for file in ("checkpoint.safetensors", "events.jsonl"):
        (cli.folder / "lab/run" / file).write_bytes(damage((cli.folder / "lab/run" / file).read_bytes()))
    messages = cli.attempt(*training(alchemy)).stderr
    assert "It is set aside" in messages and "Resumed at step" in messages
    assert weights(cli) == undisturbed


def test_a_loss_that_is_not_a_number_saves_no_model(cli, alchemy):
    shutil.copytree(alchemy / "run/model", cli.folder / "model")
    tensors = load_file(cli.folder / "model/model.safetensors")
    save_file({name: tensor * 1e30 for name, tensor in tensors.items()}, cli.folder / "model/model.safetensors")
    assert "stopped being a finite number" in cli.error(1, *training(alchemy, "--model", "./model", "--tiny-width", 64))
    assert json.loads((cli.folder / "lab/run/run.json").read_text())["status"] == "failed"
    (saved,) = (cli.folder / "lab").rglob("*.safetensors")
    assert saved.name == "checkpoint.safetensors"
    assert all(abs(tensor).max() < float("inf") for tensor in load_file(saved).values())


@pytest.mark.parametrize("name", ["..", "../out", "a/b", "/tmp", "a\nb"])
def test_a_name_that_is_a_path_is_refused(cli, alchemy, name):
    where = ["--data", alchemy / "dev.jsonl", "--scale", "check", "--workspace", "lab", "--name", name]
    assert "a name is also a folder's" in cli.error(2, "study", "run", "diagnose", *where)
    assert not list(cli.folder.iterdir())


@pytest.mark.parametrize(
    "content",
    ['{"steps":' + "[" * 10**6, json.dumps({"steps": [{"text": "a" * 100_001}]}), "a\n" * 100_001, "a" * 64_000_001],
    ids=["nesting", "text", "steps", "line"],
)
def test_input_past_a_limit_is_refused(cli, content):
    (cli.folder / "data").write_text(content)
    assert "limit" in cli.error(1, "inspect", "data")


@pytest.mark.parametrize("name", ["statelens-cli", "statelens"])
def test_no_library_is_loaded_from_the_current_folder(cli, name):
    (cli.folder / "libstdc++.so.6").write_text("someone else's workspace")
    cli.program = Path(cli.program).with_name(name)
    assert "--" in cli.run("--help", QT_QPA_PLATFORM="offscreen")
