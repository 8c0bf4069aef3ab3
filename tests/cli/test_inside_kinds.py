"""Each tool of `inside` with each kind of model and world, and what is refused."""

import json

import pytest

TOOLS = ["patching", "probes", "lens", "steering"]
SMALL = "--tiny-width 32 --batch-size 8 --max-steps 20".split()


def cell_with_pair(cli, run):
    pair = cli.json_lines("pairs", run, "--data", "data.jsonl", "--count", 1)[0]
    return pair, ["--transcript", pair["transcript"], "--step", pair["step"], "--entity", pair["entity"]]


def findings_of(cli, run, cell, **variables):
    options = {
        "probes": ["--all-cases", "--cases", 300],
        "steering": [*cell, "--samples", 10, "--cases", 300, "--strength", 4],
    }
    return [
        json.loads(
            cli.run("inside", run, "--data", "data.jsonl", "--tool", tool, *options.get(tool, cell), **variables)
        )
        for tool in TOOLS
    ]


def gained(pair, text):
    return pair["corrupted"].count(text) - pair["clean"].count(text)


def numbers_of(finding):
    return [cell["value"] for row in finding["rows"] for cell in row["cells"] if cell]


@pytest.mark.parametrize(
    ("world", "kind"), [("boxes", "t5"), ("blocks", "decoder-only"), ("alchemy", "adapter"), ("alchemy", "prompt")]
)
def test_every_tool_gives_the_same_on_a_gpus_code(cli, stand_in, small_t5, causal, world, kind):
    cli.run("generate", world, "--count", 16, "--seed", 3, "-o", "data.jsonl")
    how = {
        "t5": ["--model", small_t5, "--method", "multitask", *SMALL[2:4], "--max-steps", 2],
        "decoder-only": ["--model", "tiny-causal", "--method", "multitask", *SMALL],
        "adapter": ["--model", causal, "--method", "auxiliary", "--lora-rank", 2, *SMALL[2:]],
        "prompt": ["--model", causal / "model", "--method", "prompt", "--shots", 1, "--answer-tokens", 20],
    }
    cli.run("train", "--train", "data.jsonl", "--out", "run", *how[kind])
    _, cell = cell_with_pair(cli, "run")
    patching, probes, lens, steering = findings_of(cli, "run", cell)
    assert sum(row["cells"][0]["value"] for row in patching["rows"] if row["kind"] == "changed") != 0
    assert len(probes["rows"]) == 8 and len(steering["rows"]) == 3 and "only the new" in steering["columns"]
    on_device = findings_of(cli, "run", cell, **stand_in)
    assert numbers_of(on_device[2]) == pytest.approx(numbers_of(lens), abs=1e-3)
    assert numbers_of(on_device[1]) == pytest.approx(numbers_of(probes), abs=0.1)


@pytest.mark.parametrize("world", ["boxes", "blocks"])
def test_the_simulator_gives_a_pairs_texts_the_states_that_it_says(cli, world):
    cli.run("generate", world, "--count", 8, "--seed", 3, "-o", "data.jsonl")
    cli.run("train", "--train", "data.jsonl", "--out", "run", "--model", "tiny", "--method", "multitask", *SMALL)
    transcripts = {one["id"]: one for one in cli.json_lines("convert", "data.jsonl")}
    pairs = cli.json_lines("pairs", "run", "--data", "data.jsonl")
    assert len(pairs) >= 3
    for pair in pairs:
        transcript = transcripts[pair["transcript"]]
        steps = transcript["steps"][: pair["step"] + 1]
        changed = [steps[0], *({"text": step["text"]} for step in steps[1:])]
        words = steps[pair["changed_step"]]["text"].split()
        texts = [" ".join([*words[:place], pair["corrupted_word"], *words[place + 1 :]]) for place in range(len(words))]
        changed[pair["changed_step"]] = {"text": max(texts, key=lambda text: gained(pair, text))}
        replayed = cli.json_lines("convert", "-", lines=[transcript | {"steps": changed}])[0]["steps"][-1]
        before, after = (
            sorted(fact for fact in step["states"]["gold"] if fact[0] == pair["entity"])
            for step in (steps[-1], replayed)
        )
        assert before != after
        assert all(word in pair["foil"] for *_, value in after for word in value.split(", ") if word != "true")


def test_what_cannot_be_looked_into_says_why(cli, alchemy, causal):
    data = ["--data", alchemy / "dev.jsonl"]
    first = cli.json_lines("convert", alchemy / "dev.jsonl")[0]["id"]
    cell = ["--transcript", first, "--step", 2, "--entity", "beaker 3"]
    run = [alchemy / "run", *data]
    (cli.folder / "answers.jsonl").write_text(cli.run("predict", *run, "--samples", 0))
    cli.run("import", "answers.jsonl", *data, "--out", "imported")
    assert "no weights" in cli.error(1, "inside", "imported", *data, "--tool", "probes")
    assert "train a probe" in cli.error(1, "inside", causal, *data, "--tool", "patching")
    assert "train a probe" in cli.error(1, "inside", causal, *data, "--tool", "lens", *cell)
    assert "one cell" in cli.error(2, "inside", *run, "--tool", "lens")
    assert "--site would have no effect" in cli.error(2, "inside", *run, "--tool", "probes", "--site", "mlp")
    assert "beaker 7" in cli.error(1, "inside", *run, "--tool", "lens", *cell[:-1], "flask")
    assert "is no state" in cli.error(2, "inside", *run, "--tool", "steering", *cell, "--to", "it is purple")
    assert "0 to" in cli.error(2, "inside", *run, "--tool", "steering", *cell, "--after-layers", 40)


def test_a_text_stays_text_in_a_figure_and_a_table(cli, causal):
    line = {"clean": "=1 <b> & the first beaker", "corrupted": "=1 <b> & the second beaker"}
    lines = [line | {"answer": "<i>", "foil": "is"}]
    files = ["--figure", "map.svg", "--table", "map.csv"]
    cli.run("inside", causal, "--tool", "patching", "--pairs", "-", *files, lines=lines)
    assert "<i>" not in (cli.folder / "map.svg").read_text() and ",'=," in (cli.folder / "map.csv").read_text()
