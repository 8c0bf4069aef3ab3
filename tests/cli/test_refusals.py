"""What cannot work is refused before anything trains or is overwritten."""

import pytest
from house import FLAGS, LAB, QUICK, spec, story, train, write


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"vary": {"train-examples": [0.25, 1.0]}}, "a count, and not a share"),
        ({"metrics": ["perplexity", "recall"]}, "no simulator to judge sentences. The metrics that these"),
        ({"metrics": ["world_accuracy"]}, "can give: bits_per_byte, contrastive_accuracy, perplexity"),
        ({"model": "TINY"}, "tiny in lower case"),
        ({"methods": ["linear-probe"], "metrics": [], "settings": {"probe-layer": 3}}, "choose from 0 to 2"),
        ({"methods": ["probe"], "metrics": ["fact_f1"], "test": "bare.jsonl"}, 'no context has the layer "gold"'),
        ({"methods": ["auxiliary"], "corpus": "few.jsonl", "settings": {"annotations": 30}}, "annotations is 30, but"),
        ({"settings": QUICK | {"recombine": 0.5}}, "recombine needs"),
    ],
)
def test_the_plan_refuses_what_would_fail_later(cli, changes, words):
    bare = [{"steps": [{"text": f"Day {number}."}, {"text": "Night."}]} for number in range(100, 150)]
    write(cli, "bare.jsonl", bare)
    write(cli, "few.jsonl", bare + list(range(6)))
    for action in (["plan", "--no-trial"], ["run"]):
        result = cli.attempt("study", action[0], spec(cli, **changes), *LAB, *action[1:])
        assert result.returncode != 0 and words in result.stderr
    assert not list(cli.folder.glob("lab/*/*"))


def test_options_given_with_a_stored_preset_hold_or_are_refused(cli):
    write(cli, "house.jsonl", range(30))
    cli.run("study", "run", "state-vs-text", "--data", "house.jsonl", "--scale", "check", *LAB)
    for options in (["--scale", "laptop"], ["--test", "absent.jsonl"]):
        assert "--data" in cli.error(2, "study", "run", "state-vs-text", *LAB, *options)
    assert "absent" in cli.error(1, "study", "run", "state-vs-text", *LAB, "--data", "house.jsonl", "--test", "absent")
    assert "as it was last run" in cli.attempt("study", "status", "state-vs-text", *LAB, "--scale", "paper").stderr


def test_settings_are_held_against_the_model_and_the_data(cli):
    train(cli, write(cli, "house.jsonl", range(20)), method="multitask")
    command = ["train", "--train", "house.jsonl", "--from", "run", "--out", "child", "--max-steps", 2]
    assert "has 16" in cli.error(2, *command, "--method", "text", "--tiny-width", 64)
    assert "from 0 to 2" in cli.error(2, *command, "--method", "linear-probe", "--probe-layer", 20)
    assert not (cli.folder / "child").exists()
    cli.run(*command, "--method", "linear-probe", "--clip-norm", 0)
    assert '"tiny-width": 16' in (cli.folder / "child/run.json").read_text()
    for name in ("evaluate", "predict"):
        assert "its layers are gold" in cli.error(2, name, "run", "--data", "house.jsonl", "--layer", "glod")


def test_a_source_is_overwritten_only_if_nothing_is_lost(cli):
    (cli.folder / "data").mkdir()
    (cli.folder / "data/notes.txt").write_text("The ball rolls.\nIt stops.\n")
    (cli.folder / "link.txt").symlink_to("data/notes.txt")
    write(cli, "bad.jsonl", [1, {"steps": 3}])
    write(cli, "split.jsonl", [story(number, split="test") for number in range(5)])
    for source, output, options in (
        ("link.txt", "data/notes.txt", []),
        ("data", "data/notes.txt", []),
        ("bad.jsonl", "./bad.jsonl", ["--skip-bad"]),
        ("split.jsonl", "split.jsonl", ["--draw-splits"]),
    ):
        before = (cli.folder / output).read_text()
        assert "write to another file" in cli.error(1, "convert", source, "-o", output, *options)
        assert (cli.folder / output).read_text() == before
    cli.run("convert", write(cli, "clean.jsonl", range(5)), "-o", "clean.jsonl", "--draw-splits")
    assert '"split"' in (cli.folder / "clean.jsonl").read_text()


def test_a_finished_run_without_its_weights_trains_again(cli):
    train(cli, write(cli, "house.jsonl", range(20)))
    weights = cli.folder / "run/model/model.safetensors"
    whole = weights.read_bytes()
    for damage in (lambda: weights.write_bytes(whole[:5000]), lambda: weights.parent.rename(cli.folder / "gone")):
        damage()
        result = cli.attempt("train", "--train", "house.jsonl", "--method", "text", "--out", "run", *FLAGS)
        assert "trained again" in result.stderr and weights.read_bytes() == whole
