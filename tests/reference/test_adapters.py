"""LoRA against PEFT, in fp32: each loads the other's adapters, and both train them alike."""

import json
import shutil
import warnings

import pytest
import torch
from causal import (
    CONTEXTS,
    STORIES,
    assert_same_losses,
    assert_same_scores,
    assert_same_training,
    load,
    losses_of_steps,
    model_for,
    thorough,
    tokenizer_of,
    tolerance_of,
    train,
)
from peft import AutoPeftModelForCausalLM, AutoPeftModelForSeq2SeqLM, LoraConfig, get_peft_model
from transformers import AutoTokenizer

MARKED = ["[START]it is so[END]", " mix it"]


def load_adapter(kind, folder, **options):
    with warnings.catch_warnings():
        warnings.filterwarnings("error", message=".*missing adapter keys")
        return kind.from_pretrained(folder, dtype=torch.float32, **options).eval()


@pytest.mark.parametrize(
    "name", ["EleutherAI/pythia-70m", thorough("HuggingFaceTB/SmolLM2-135M"), "gpt2", "llama3", "gemma3"]
)
def test_our_adapter_loads_in_peft_and_goes_on_alike(cli, name):
    train(cli, model_for(cli, name), "multitask", "first", "--lora-rank", 4, "--max-steps", 2)
    folder = cli.folder / "first/model"
    if "/" in name:
        # A folder that has the name of a base on the hub is not taken for it.
        (cli.folder / name).mkdir(parents=True)
        (cli.folder / name / "config.json").write_text("{}")
    assert sum(file.stat().st_size for file in folder.glob("*.safetensors")) < 6e6
    network, tokenizer = load_adapter(AutoPeftModelForCausalLM, folder, is_trainable=True), tokenizer_of(folder)
    assert_same_scores(cli, folder, network, tokenizer, tolerance_of(name), MARKED, CONTEXTS[:2])
    # At twice this rate, Pythia's rounding takes Transformers itself 0.016 away from its results in fp64.
    rate = 1e-4 if "/" in name else 1e-3
    ours = train(cli, "first", "multitask", "second", "--max-steps", 20, "--learning-rate", rate)
    assert_same_training(ours, network, tokenizer, {"text": 0.5, "state": 0.5}, rate, tolerance_of(name))
    if "/" in name:
        # Pythia's table has spare rows, which a marker must not start from.
        assert ours[0]["state"] < 15
        config = json.loads((cli.folder / "second/model/adapter_config.json").read_text())
        assert config["base_model_name_or_path"] == name and len(config["revision"]) == 40


@pytest.mark.parametrize("name", ["facebook/bart-base", "google/flan-t5-small"])
def test_an_encoder_decoders_adapter_loads_in_peft_and_goes_on_alike(cli, name):
    train(cli, name, "multitask", "first", "--lora-rank", 4, "--max-steps", 2)
    folder = cli.folder / "first/model"
    network = load_adapter(AutoPeftModelForSeq2SeqLM, folder, is_trainable=True)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    source, labels = (tokenizer(text, return_tensors="pt").input_ids for text in (CONTEXTS[1], MARKED[0]))
    (line,) = cli.json_lines("score", "--model", "first", "-", lines=[{"context": CONTEXTS[1], "candidates": MARKED}])
    expected = -network(input_ids=source, labels=labels).loss.item() * labels.numel()
    assert line["logprobs"][0] == pytest.approx(expected, abs=2e-3)

    texts = [[text for text, _ in story] for story in STORIES]
    pairs = [(" ".join(story[:end]), story[end]) for story in texts for end in range(1, len(story))]
    sources = tokenizer([first for first, _ in pairs], padding=True, return_tensors="pt")
    labels = tokenizer([second for _, second in pairs], padding=True, return_tensors="pt").input_ids
    labels[labels == tokenizer.pad_token_id] = -100
    ours = train(cli, "first", "text", "second", "--max-steps", 8, "--learning-rate", 5e-4)
    theirs = losses_of_steps(network, lambda: {"text": network(**sources, labels=labels).loss}, {"text": 1}, 5e-4, 8)
    assert_same_losses(ours, theirs, 2e-3)
    if "t5" in name:
        train(cli, "first", "text", "merged", "--max-steps", 1, "--learning-rate", 1e-12, "--lora-rank", 0)
        question = {"context": CONTEXTS[1], "candidates": MARKED}
        (merged,) = cli.json_lines("score", "--model", "merged", "-", lines=[question])
        assert merged["logprobs"] == pytest.approx(line["logprobs"], abs=2e-3)


def write_peft_adapter(cli, name, added_tokens=0, **options):
    base = model_for(cli, name)
    network = load(base)
    if added_tokens:
        network.resize_token_embeddings(network.config.vocab_size + added_tokens, mean_resizing=False)
    network = get_peft_model(network, LoraConfig(r=3, lora_alpha=5, task_type="CAUSAL_LM", **options))
    with torch.no_grad():
        for weight in network.parameters():
            weight += 0.1 * torch.randn_like(weight) * weight.requires_grad
    network.save_pretrained(cli.folder / "adapter")
    return base, network.eval()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("gpt2", {}),
        ("gpt_neox", {"target_modules": "all-linear", "use_rslora": True, "trainable_token_indices": [5, 9]}),
        ("qwen3", {"target_modules": ["v_proj", "down_proj"], "layers_to_transform": [1], "lora_dropout": 0.1}),
        ("qwen3", {"target_modules": ["k_proj"], "added_tokens": 2, "trainable_token_indices": [320, 321]}),
        ("olmo2", {"target_modules": ["q_proj"], "added_tokens": 3}),
    ],
)
def test_pefts_adapter_loads_here_and_can_be_merged(cli, name, options):
    base, network = write_peft_adapter(cli, name, **options)
    assert_same_scores(cli, "adapter", network, tokenizer_of(base), 2e-3)
    train(cli, "adapter", "text", "merged", "--max-steps", 1, "--learning-rate", 1e-12)
    assert_same_scores(cli, "merged", network, tokenizer_of(base), 2e-3)
    assert (cli.folder / "merged/model/model.safetensors").exists()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"use_dora": True}, "use_dora"),
        ({"rank_pattern": {"q_proj": 2}}, "rank_pattern"),
        ({"modules_to_save": ["lm_head"]}, "modules_to_save"),
        ({"init_lora_weights": "pissa"}, "init_lora_weights"),
        ({"target_modules": ["embed_tokens"]}, "lora_embedding_A"),
        ({"target_modules": ["lm_head"]}, "lm_head.lora_A"),
    ],
)
def test_an_option_that_is_not_implemented_is_refused_by_name(cli, options, named):
    write_peft_adapter(cli, "llama3", **options)
    assert named in cli.error(1, "complete", "--model", "adapter", "-", lines=[{"context": "a"}])


def test_a_base_in_a_folder_may_move_with_its_adapter_but_not_change(cli):
    (cli.folder / "lab").mkdir()
    model_for(cli, "llama3").rename(cli.folder / "lab/base")
    train(cli, "lab/base", "text", "lab/run", "--lora-rank", 2, "--max-steps", 2)
    question = {"lines": [{"context": "a", "candidates": [" key"]}]}
    before = cli.run("score", "--model", "lab/run", "-", **question)
    (cli.folder / "lab").rename(cli.folder / "moved")
    assert cli.run("score", "--model", "moved/run", "-", **question) == before
    shutil.copy(model_for(cli, "olmo2") / "model.safetensors", cli.folder / "moved/base")
    assert "adapter for other weights" in cli.error(1, "score", "--model", "moved/run", "-", **question)
    shutil.rmtree(cli.folder / "moved/base")
    assert "base model is no longer in" in cli.error(1, "score", "--model", "moved/run", "-", **question)


def test_what_starts_from_pefts_adapter_pins_its_base(cli):
    base, _ = write_peft_adapter(cli, "llama3")
    train(cli, "adapter", "text", "run", "--lora-rank", 3, "--max-steps", 1)
    cli.run("generate", "alchemy", "--count", 10, "-o", "data.jsonl")
    spec = {"corpus": "data.jsonl", "model": "adapter", "methods": ["text"], "settings": {"batch-size": 1}}
    (cli.folder / "spec.json").write_text(json.dumps(spec))

    def key():
        return json.loads(cli.run("study", "plan", "spec.json", "--workspace", "lab", "--json"))["stages"][0]["key"]

    first = key()
    file = cli.folder / "adapter/adapter_config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"lora_alpha": 64}))
    second = key()
    weights = base / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + bytes(4))
    assert len({first, second, key()}) == 3
    assert "adapter for other weights" in cli.error(1, "complete", "--model", "run", "-", lines=[{"context": "a"}])
