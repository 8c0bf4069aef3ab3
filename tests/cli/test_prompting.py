"""What a prompt holds. tests/reference checks the answers to it."""

import json
import shutil

import house
import pytest
from house import counts


@pytest.fixture
def prompt(cli, causal):
    """Makes a prompted run, and gives its prompts for the state and for the sentence at step 1 of a test story."""
    house.write(cli, "train.jsonl", range(30))
    house.write(cli, "test.jsonl", [100])

    def make(*options, method="prompt", model=causal):
        shutil.rmtree(cli.folder / "run", ignore_errors=True)
        arguments = ["--method", method, "--model", model, "--answer-tokens", 4, *options]
        cli.run("train", "--train", "train.jsonl", "--out", "run", *arguments)
        return cli.json_lines("prompt", "run", "--data", "test.jsonl", "--step", 1, "--json")

    return make


def text_of(day, steps):
    return " ".join(step["text"] for step in house.story(day)["steps"][:steps])


def test_the_users_instruction_and_layout_without_examples(prompt):
    state, _ = prompt("--shots", 0, "--instruction", r"Where?\nSay it.", "--layout", "T={text} => {answer}")
    assert state["text"] == f"Where?\nSay it.\n\nT={text_of(100, 2)} =>"


def test_examples_are_true_training_contexts_drawn_by_the_seed(prompt):
    options = ["--shots", 2, "--instruction", "none", "--layout", "{text}|{answer}"]
    text = prompt(*options)[0]["text"]
    known = {
        text_of(day, index + 1) + "|" + "; ".join(f"the place of {t} is {r}" for t, _, r in step["states"]["gold"])
        for day in range(30)
        for index, step in enumerate(house.story(day)["steps"])
    }
    *examples, question = text.split("\n\n")
    assert len(set(examples) & known) == 2 and question == text_of(100, 2) + "|"
    assert prompt(*options)[0]["text"] == text
    assert prompt(*options, "--seed", 2)[0]["text"] != text


def test_examples_make_room_and_the_instruction_stays(cli, prompt):
    state, _ = prompt("--shots", 40, "--instruction", "Keep this.")
    assert state["text"].startswith("Keep this.") and state["text"].endswith(text_of(100, 2) + "\nFacts:")
    assert 0 < state["text"].count("Story: ") - 1 < 40
    assert counts(house.evaluate(cli, "test.jsonl", "--metrics", "entity_accuracy"))["cut_examples"] == 3


def test_a_scratchpad_holds_the_models_own_notes_and_no_gold_state(cli, prompt):
    _, sentence = prompt("--shots", 0, method="scratchpad")
    notes = [line["written"]["text"] for line in cli.json_lines("predict", "run", "--data", "test.jsonl")]
    assert [line.removeprefix("Known facts:").strip() for line in sentence["text"].split("\n")[3::2]] == notes[:2]
    assert "the place of ball" not in sentence["text"]


def test_an_unknown_chat_format_is_said_to_be_so(cli, prompt, causal):
    model = shutil.copytree(causal / "model", cli.folder / "model")
    (model / "chat_template.jinja").write_text("{% include 'elsewhere' %}")
    assert prompt(model=model)[0]["messages"] is None
    assert "unknown_chat_format" in counts(json.loads((cli.folder / "run/run.json").read_text()))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--layout", "Story: {text}"], "{answer}"),
        (["--shots", 5000], "shots"),
        (["--prompt-format", "chat"], "no chat format"),
        (["--instruction", "word " * 3000], "no room"),
    ],
)
def test_what_cannot_work_is_refused_before_a_run_is_made(cli, causal, options, cause):
    data = house.write(cli, "train.jsonl", range(10))
    refusal = cli.attempt("train", "--train", data, "--method", "prompt", "--model", causal, "--out", "run", *options)
    assert refusal.returncode != 0 and cause in refusal.stderr
    assert not (cli.folder / "run/run.json").exists()


def test_the_instruction_asks_for_the_wording_of_the_domain(cli, causal):
    cli.run("generate", "textworld", "--sample", "--commands", 2, "-o", "plays.jsonl")
    cli.run(*"train --train plays.jsonl --method prompt --shots 0 --out run --model".split(), causal)
    text = cli.run("prompt", "run", "--data", "plays.jsonl")
    assert 'Write each fact as in "The ' in text and "ATTRIBUTE" not in text
