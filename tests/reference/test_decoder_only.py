"""Decoder-only models against Transformers, in fp32."""

import json

import pytest
import torch
from causal import (
    CANDIDATES,
    CONTEXTS,
    PUBLISHED,
    SMALL,
    assert_same_scores,
    assert_same_training,
    load,
    model_for,
    sequences_of,
    thorough,
    tokenizer_of,
    tolerance_of,
    train,
)
from transformers import AutoTokenizer, GenerationConfig


def test_pythias_family_warns_where_it_is_rounded(cli):
    model = model_for(cli, "gpt_neox")
    train(cli, model, "text", "run", "--max-steps", 1)
    for precision, expected in (("fp32", False), ("bf16", True)):
        asked = ["--data", "dev.jsonl", "--metrics", "perplexity", "--precision", precision, "--json"]
        warnings = json.loads(cli.run("evaluate", "run", *asked))["warnings"]
        assert ("rounded_model" in [warning["kind"] for warning in warnings]) == expected


@pytest.mark.parametrize("name", [*PUBLISHED, *SMALL])
def test_scores_and_greedy_text(cli, name):
    model = model_for(cli, name)
    network, tokenizer = load(model), tokenizer_of(model)
    assert_same_scores(
        cli, model, network, tokenizer, tolerance_of(name), CANDIDATES[2:] if "/" in name else CANDIDATES
    )

    end = network.config.eos_token_id
    network.generation_config = GenerationConfig(eos_token_id=end, pad_token_id=end)
    lines = [{"context": context} for context in CONTEXTS[:3]]
    written = cli.json_lines("complete", "--model", model, "--max-tokens", 12, "-", lines=lines)
    for context, line in zip(CONTEXTS, written, strict=False):
        source = torch.tensor([tokenizer.encode(context).ids])
        theirs = network.generate(source, attention_mask=torch.ones_like(source), max_new_tokens=12)
        assert line["ids"] == theirs[0, source.shape[1] :].tolist()


@pytest.mark.parametrize("name", [thorough(PUBLISHED[0]), PUBLISHED[1], thorough(PUBLISHED[2]), *SMALL])
def test_twenty_steps(cli, name):
    model = model_for(cli, name)
    network, tokenizer = load(model), tokenizer_of(model)
    # At 1e-5, Pythia's rounding takes Transformers itself 0.014 away from its results in fp64.
    rate = 3e-6 if "pythia" in name else 1e-5 if name in PUBLISHED else 1e-3
    ours = train(cli, model, "text", "run", "--max-steps", 20, "--learning-rate", rate)
    assert_same_training(ours, network, tokenizer, {"text": 1}, rate, tolerance_of(name))


@pytest.mark.parametrize("name", ["gpt2", "gpt_neox", "gemma3", "tiny-causal"])
def test_a_tree_of_text_and_states_learns_as_one_sequence_for_each_target(cli, name):
    train(cli, name if name == "tiny-causal" else model_for(cli, name), "multitask", "marked", "--max-steps", 1)
    folder = cli.folder / "marked/model"
    network, tokenizer = load(folder), tokenizer_of(folder)
    assert len(AutoTokenizer.from_pretrained(folder)("[START][END]", add_special_tokens=False).input_ids) == 2
    ours = train(cli, "marked", "multitask", "run", "--max-steps", 20, "--learning-rate", 1e-3, "--state-weight", 0.7)
    if name != "tiny-causal":  # Its tokenizer puts a space before each piece of text, a line break included.
        assert_same_training(ours, network, tokenizer, {"text": 0.3, "state": 0.7}, 1e-3, 2e-3)
    assert_same_scores(cli, "run", load(cli.folder / "run/model"), tokenizer, 2e-3, ["[START]it is so[END]"])


def test_input_shows_the_sequences_that_are_learned(cli):
    model = model_for(cli, "llama3")
    train(cli, model, "multitask", "run", "--max-steps", 1)
    first = cli.json_lines("convert", "train.jsonl")[0]["id"]
    where = ["--transcript", first, "--step", 1, "--model", model, "--method", "multitask"]
    source, text, state = (part["ids"] for part in cli.json_lines("input", "train.jsonl", *where))
    expected = sequences_of(tokenizer_of(cli.folder / "run/model"), ["text", "state"])
    assert (source, text) == expected["text"][1] and (source, state) == expected["state"][1]


@pytest.mark.parametrize(
    ("name", "older"),
    [
        ("llama3", lambda now: {"rope_theta": now["rope_theta"], "rope_scaling": now | {"rope_theta": None}}),
        ("gpt_neox", lambda now: {"rotary_emb_base": now["rope_theta"], "rotary_pct": now["partial_rotary_factor"]}),
        ("gemma3", lambda now: {"rope_scaling": {"rope_type": "linear", "factor": 8.0}, "layer_types": None}),
    ],
)
def test_the_older_names_of_rotary_settings(cli, name, older):
    model = model_for(cli, name)
    network = load(model)
    config = json.loads((model / "config.json").read_text())
    config |= older(config.pop("rope_parameters"))
    config.get("rope_scaling", {}).pop("rope_theta", None)
    (model / "config.json").write_text(json.dumps(config | {"sliding_window_pattern": 2}))
    assert_same_scores(cli, model, network, tokenizer_of(model), 2e-3)


@pytest.mark.parametrize(
    ("name", "change", "named"),
    [
        ("llama3", {"model_type": "mistral"}, '"mistral" is not supported'),
        ("llama3", {"rope_parameters": {"rope_type": "yarn", "factor": 2}}, '"yarn" is not supported'),
        ("llama3", {"hidden_act": "relu2"}, '"relu2" is not supported'),
        ("llama3", {"quantization_config": {"bits": 4}}, "quantization_config"),
        ("gemma3", {"final_logit_softcapping": 30.0}, "final_logit_softcapping"),
        ("gpt2", {"scale_attn_by_inverse_layer_idx": True}, "scale_attn_by_inverse_layer_idx"),
    ],
)
def test_what_is_not_implemented_is_refused_by_name(cli, name, change, named):
    file = model_for(cli, name) / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    assert named in cli.error(1, "complete", "--model", file.parent, "-", lines=[{"context": "a"}])
