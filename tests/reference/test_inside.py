"""The tools of `inside` on the example's model, against Transformers and the simulator."""

import csv
import json
from xml.etree import ElementTree

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer


@pytest.fixture(scope="module")
def example(tmp_path_factory, cli_in, example_run):
    """Asks the example's run about fresh transcripts."""
    cli = cli_in(tmp_path_factory.mktemp("inside"))
    cli.run("generate", "alchemy", "--count", 150, "--seed", 77, "-o", "data.jsonl")
    cli.where = [example_run, "--data", "data.jsonl"]
    return cli


@pytest.fixture(scope="module")
def network(example):
    folder = example.where[0] / "model"
    return AutoModelForSeq2SeqLM.from_pretrained(folder).eval(), AutoTokenizer.from_pretrained(folder)


def cell_of(pair):
    return ["--transcript", pair["transcript"], "--step", pair["step"], "--entity", pair["entity"]]


def inside(cli, tool, *options):
    return json.loads(cli.run("inside", *cli.where, "--tool", tool, *options))


def values_of(finding):
    return {row["name"]: [cell and cell["value"] for cell in row["cells"]] for row in finding["rows"]}


def tokens_of(pair, model, tokenizer):
    """The decoder's input up to where the two states part, and the token that each goes on with."""
    earlier = pair["question"][: pair["question"].rfind("the ")]
    ending = "[END]" if pair["entity"] == "beaker 7" else ","
    answer, foil = (tokenizer("[START]" + earlier + pair[state] + ending).input_ids for state in ("answer", "foil"))
    fork = next(place for place, token in enumerate(answer) if token != foil[place])
    return torch.tensor([[model.config.decoder_start_token_id, *answer[:fork]]]), answer[fork], foil[fork]


def told_pair(cli):
    return next(pair for pair in cli.json_lines("pairs", *cli.where, "--count", 8) if pair["told_apart"])


@torch.no_grad()
def test_a_pair_differs_in_one_word_and_in_the_first_tokens_of_its_states(example, network):
    model, tokenizer = network
    pairs = example.json_lines("pairs", *example.where, "--count", 12)
    assert len({pair["transcript"] for pair in pairs}) == 12
    for pair in pairs:
        clean, corrupted = pair["clean"].split(), pair["corrupted"].split()
        assert sum(one != other for one, other in zip(clean, corrupted, strict=True)) == 1
        question, answer, foil = tokens_of(pair, model, tokenizer)
        for text in ("clean", "corrupted"):
            logits = model(tokenizer(pair[text], return_tensors="pt").input_ids, decoder_input_ids=question).logits
            difference = (logits[0, -1, answer] - logits[0, -1, foil]).item()
            assert pair[text + "_difference"] == pytest.approx(difference, abs=2e-3)


def test_a_changed_opening_still_tells_every_beaker(example):
    cell = ["--transcript", "alchemy-77-1", "--step", 0, "--entity", "beaker 1"]
    pairs = example.json_lines("pairs", *example.where, *cell)
    assert pairs and all(pair["corrupted"].startswith(pair["foil"] + ",") for pair in pairs)


@torch.no_grad()
def test_the_decoders_part_of_a_map_is_what_hooks_give(example, network):
    model, tokenizer = network
    cell = cell_of(told_pair(example))
    pair = example.json_lines("pairs", *example.where, *cell)[0]
    question, answer, foil = tokens_of(pair, model, tokenizer)

    def difference(text):
        logits = model(tokenizer(pair[text], return_tensors="pt").input_ids, decoder_input_ids=question).logits
        return (logits[0, -1, answer] - logits[0, -1, foil]).item()

    for site, name in [("attention", "encoder_attn.out_proj"), ("mlp", "fc2")]:
        finding = inside(example, "patching", *cell, "--site", site)
        for index, layer in enumerate(model.model.decoder.layers):
            block, seen = layer.get_submodule(name), []
            with block.register_forward_hook(lambda _, __, output, seen=seen: seen.append(output)):
                clean = difference("clean")
            corrupted = difference("corrupted")
            with block.register_forward_hook(
                lambda _, __, output, seen=seen: torch.cat([output[:, :-1], seen[0][:, -1:]], 1)
            ):
                effect = (difference("corrupted") - corrupted) / (clean - corrupted)
            ours = finding["rows"][-1]["cells"][finding["columns"].index(f"D{index}")]
            assert ours["value"] == pytest.approx(effect, abs=2e-3)


def test_a_sweep_aligns_roles_counts_what_it_leaves_out_and_exports(example):
    finding = inside(example, "patching", "--count", 30, "--table", "map.csv", "--figure", "map.svg")
    pairs = example.json_lines("pairs", *example.where, "--count", 30)
    apart = sum(pair["told_apart"] for pair in pairs)
    counts = {warning["kind"]: warning["count"] for warning in finding["warnings"]}
    # The example was trained in another folder, and its data and its parent are found all the same.
    assert counts == {"not_told_apart": 30 - apart}
    first = {row["name"]: row["cells"][0] for row in finding["rows"]}
    assert first["the changed word"]["value"] == pytest.approx(1, abs=1e-4) and first["the changed word"]["n"] == apart
    assert first["before the change"]["value"] == 0 and first["the question"] is None
    later = finding["rows"][1]["cells"][1]
    assert later["low"] < later["value"] < later["high"]

    with open(example.folder / "map.csv") as file:
        table = list(csv.DictReader(file))
    cells = [cell for row in finding["rows"] for cell in row["cells"] if cell]
    assert [float(row["effect"]) for row in table] == pytest.approx([cell["value"] for cell in cells], abs=1e-6)
    texts = [element.text for element in ElementTree.parse(example.folder / "map.svg").iter()]
    assert "the changed word" in texts and "1.00" in texts
    assert list(example.where[0].glob("inside/*/*.json"))


@torch.no_grad()
def test_the_lens_reads_each_layer_through_the_output_layer(example, network):
    model, tokenizer = network
    pair = example.json_lines("pairs", *example.where, "--count", 1, "--entity", "beaker 1")[0]
    finding = inside(example, "lens", *cell_of(pair))
    rival = finding["summary"].split("“")[2].split("”")[0]
    source = tokenizer(pair["clean"], return_tensors="pt").input_ids

    def by_layer(state):
        labels = torch.tensor([tokenizer("[START]" + state + ",").input_ids[:-1]])
        streams = model(source, labels=labels, output_hidden_states=True).decoder_hidden_states
        logits = model.lm_head(torch.cat(streams)) + model.final_logits_bias
        return logits.double().log_softmax(-1).gather(2, labels.expand(len(streams), -1)[..., None]).sum((1, 2))

    truth, other = (torch.tensor(values, dtype=torch.double) for values in values_of(finding).values())
    expected = by_layer(pair["answer"]) - by_layer(rival)
    assert (truth.log() - other.log()).tolist() == pytest.approx(expected.tolist(), abs=5e-3)


def test_probes_beat_their_controls_where_the_model_answers(example):
    finding = inside(example, "probes")
    values = values_of(finding)
    encoded = finding["columns"].index("E2")
    assert values["the last mention"][encoded] > values["the last mention, shuffled"][encoded]
    assert values["a question"][-1] > values["a question, shuffled"][-1] + 0.05
    # The decoder's embedding of a beaker's name knows nothing of the text.
    embedded = finding["columns"].index("D0")
    assert values["a question"][embedded] < 0.25
    assert max(value for name, row in values.items() if "shuffled" in name for value in row if value is not None) < 0.25

    bounded = inside(example, "probes", "--megabytes", 1)
    assert any(one["kind"] == "unread_transcripts" and "1 MB" in one["message"] for one in bounded["warnings"])


def test_steering_by_nothing_changes_nothing_and_the_judge_sorts_the_samples(example):
    pair = told_pair(example)
    options = [*cell_of(pair), "--to", pair["foil"], "--samples", 40, "--cases", 500]
    still = values_of(inside(example, "steering", *options, "--strength", 0))
    assert still["probe ×0"] == pytest.approx(still["none"]) == still["random ×0"]

    finding = inside(example, "steering", *options, "--strength", 4)
    assert values_of(finding)["probe ×4"] != still["none"] == values_of(finding)["none"]
    rows = finding["details"]["rows"]
    assert [sum(int(row[column]) for row in rows) for column in (2, 3, 4)] == [40, 40, 40]
    lines = [{"transcript": pair["transcript"], "step": pair["step"], "sentence": row[0]} for row in rows]
    verdicts = example.json_lines("judge", "--data", "data.jsonl", "-", lines=lines)
    assert [one["verdict"] == "coherent" for one in verdicts] == [row[1] in ("both", "only the old") for row in rows]
