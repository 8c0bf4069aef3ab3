"""Patching against hooks in Transformers, in fp32."""

import json

import pytest
import torch
from causal import PUBLISHED, SMALL, bare, load, model_for, thorough, tokenizer_of, tolerance_of
from peft import LoraConfig, get_peft_model
from tokenizers import Tokenizer
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

SITES = ["residual", "attention", "mlp", "head"]
# The first line differs in its first word and has answers of several tokens. The second differs in its last token.
LINES = [
    {"clean": " France has its capital in", "corrupted": " Italy has its capital in"}
    | {"answer": " Paris, of course", "foil": " Rome"},
    {"clean": "The capital city of France", "corrupted": "The capital city of Italy", "answer": " is Paris"}
    | {"foil": " is Rome"},
]
# A small model spells most words by letter. Its window is shorter than these.
SPELT = [
    {"clean": "x=1; y=2; z=3; x=", "corrupted": "x=7; y=2; z=3; x=", "answer": "1; y", "foil": "7"},
    {"clean": "x=1; y=2; z=3; x=", "corrupted": "x=1; y=2; z=3; y+", "answer": "12", "foil": "1"},
]


def first_of(module, *paths):
    for path in paths:
        try:
            return module.get_submodule(path)
        except AttributeError:
            continue
    raise AssertionError(f"{type(module).__name__} has none of {paths}")


def hook_at(layer, site, change):
    """`change` is given the activation, and returns the one to go on with."""

    def before(_, inputs):
        return (change(inputs[0]), *inputs[1:])

    def after(_, __, output):
        return (change(output[0]), *output[1:]) if isinstance(output, tuple) else change(output)

    attention = first_of(layer, "attn", "attention", "self_attn", "layer.0.SelfAttention")
    if site == "residual":
        return layer.register_forward_pre_hook(before)
    if site == "head":
        return first_of(attention, "c_proj", "dense", "o_proj", "out_proj", "o").register_forward_pre_hook(before)
    block = attention if site == "attention" else first_of(layer, "mlp", "fc2", "layer.1.DenseReluDense")
    return block.register_forward_hook(after)


class Hooked:
    """One whole pass for each cell, with the cells of a layer as the rows of a batch."""

    def __init__(self, network, tokenizer):
        self.network, self.tokenizer = network, tokenizer
        self.has_encoder = network.config.is_encoder_decoder
        stack = network.get_encoder() if self.has_encoder else network.base_model
        self.layers = first_of(stack, "h", "layers", "block", "model.model.layers")

    def differences(self, line, text, copies):
        source = self.tokenizer.encode(line[text]).ids
        totals = []
        for ending in (line["answer"], line["foil"]):
            if self.has_encoder:
                labels = torch.tensor([self.tokenizer.encode(ending).ids] * copies)
                logits = self.network(input_ids=torch.tensor([source] * copies), labels=labels).logits
            else:
                labels = torch.tensor([bare(self.tokenizer, ending)] * copies)
                whole = torch.cat([torch.tensor([source] * copies), labels[:, :-1]], 1)
                logits = self.network(input_ids=whole, logits_to_keep=labels.shape[1]).logits
            totals.append(logits.double().log_softmax(-1).gather(2, labels[..., None]).sum((1, 2)))
        return totals[0] - totals[1]

    def patched(self, line, layer, site):
        length, seen = len(self.tokenizer.encode(line["clean"]).ids), []
        cells = self.network.config.num_attention_heads if site == "head" else length
        with hook_at(layer, site, lambda activation: seen.append(activation) or activation):
            self.differences(line, "clean", 1)

        def patch(activation):
            changed, clean = activation.clone(), seen[0][0, :length]
            size = clean.shape[1] // cells
            for cell in range(cells):
                if site == "head":
                    changed[cell, :length, cell * size : (cell + 1) * size] = clean[:, cell * size : (cell + 1) * size]
                else:
                    changed[cell, cell] = clean[cell]
            return changed

        with hook_at(layer, site, patch):
            return self.differences(line, "corrupted", cells)


@torch.no_grad()
def assert_same_effects(cli, model, hooked, lines, tolerance, layers=None, **variables):
    clean, corrupted = (
        sum(hooked.differences(line, text, 1).item() for line in lines) / len(lines) for text in ("clean", "corrupted")
    )
    for site in SITES:
        ours = json.loads(cli.run("patch", "--model", model, "-", "--site", site, lines=lines, **variables))
        assert (ours["clean"], ours["corrupted"]) == pytest.approx((clean, corrupted), abs=tolerance)
        assert len(ours["effects"]) == len(hooked.layers)
        assert max(abs(effect) for row in ours["effects"] for effect in row) > 0.01
        # Hooks take seconds for a layer of a published model, so there two layers stand for all.
        for index in layers or range(len(hooked.layers)):
            mean = sum(hooked.patched(line, hooked.layers[index], site) for line in lines) / len(lines)
            theirs = (mean - corrupted) / (clean - corrupted)
            assert ours["effects"][index] == pytest.approx(theirs.tolist(), abs=2e-3), (site, index)


@pytest.mark.parametrize("name", [PUBLISHED[0], thorough(PUBLISHED[1]), *SMALL])
def test_every_site_of_a_decoder_only_model(cli, name):
    model = model_for(cli, name)
    hooked = Hooked(load(model), tokenizer_of(model))
    lines, layers = (LINES, [1, -2]) if name in PUBLISHED else (SPELT, None)
    assert_same_effects(cli, model, hooked, lines, tolerance_of(name), layers)


@pytest.mark.parametrize("model", ["facebook/bart-base", thorough("google-t5/t5-small")])
def test_every_site_of_an_encoder(cli, model):
    tokenizer = Tokenizer.from_str(AutoTokenizer.from_pretrained(model).backend_tokenizer.to_str())
    hooked = Hooked(AutoModelForSeq2SeqLM.from_pretrained(model, dtype=torch.float32).eval(), tokenizer)
    line = {"clean": "a red hat", "corrupted": "a blue hat", "answer": "a red"}
    assert_same_effects(cli, model, hooked, [line | {"foil": "a blue hat"}], 2e-3, [1, -1])


def test_an_adapter_on_a_gpus_code(cli, stand_in):
    base = model_for(cli, "qwen3")
    torch.manual_seed(2)
    adapted = get_peft_model(load(base), LoraConfig(r=4, target_modules="all-linear", init_lora_weights=False))
    adapted.save_pretrained(cli.folder / "adapter")
    hooked = Hooked(adapted.merge_and_unload().eval(), tokenizer_of(base))
    assert_same_effects(cli, "adapter", hooked, SPELT, 2e-3, **stand_in)


def test_gpt2_finds_the_indirect_object_where_it_is_known_to(cli):
    stories = [
        ("When John and Mary went to the shops, {} gave the bag to", "John", "Mary"),
        ("When Tom and James went to the park, {} gave the ball to", "Tom", "James"),
        ("When Dan and Sid went to the shops, {} gave an apple to", "Dan", "Sid"),
        ("After Martin and Amy went to the park, {} gave a drink to", "Martin", "Amy"),
    ]
    lines = [
        {"clean": "<|endoftext|>" + story.format(giver), "corrupted": "<|endoftext|>" + story.format(taker)}
        | {"answer": " " + taker, "foil": " " + giver}
        for story, *names in stories
        for giver, taker in (names, names[::-1])
    ]
    heads, residual = (
        json.loads(cli.run("patch", "--model", PUBLISHED[0], "-", "--site", site, lines=lines))
        for site in ("head", "residual")
    )
    assert heads["clean"] == pytest.approx(3.552, abs=1e-3) and not heads["warnings"]
    places = [(5, 5), (8, 6), (8, 10), (9, 9), (10, 7)]
    found = [heads["effects"][layer][head] for layer, head in places]
    assert found == pytest.approx([0.344, 0.319, 0.278, 0.264, -0.480], abs=1e-3)
    found = [residual["effects"][layer][position] for layer, position in [(0, 10), (4, 10), (10, 14), (11, 14)]]
    assert found == pytest.approx([1.000, 0.995, 1.005, 0.991], abs=1e-3)


def test_lines_that_cannot_be_patched_are_named(cli):
    model = model_for(cli, "gpt2")
    command, line = ["patch", "--model", model, "-"], SPELT[0]
    for other, cause in [
        (line | {"corrupted": "x="}, "equal lengths"),
        (line | {"clean": "x=1", "corrupted": "x=2"}, "first line's"),
        (line | {"foil": ""}, "empty"),
        (line | {"answer": 1}, '"answer"'),
    ]:
        error = cli.error(1, *command, lines=[line, other])
        assert cause in error and "line 2" in error
    assert "no pairs" in cli.error(1, *command)
    assert "residual" in cli.error(2, *command, "--site", "neuron")

    result = cli.attempt(*command, lines=[line | {"corrupted": line["clean"]}])
    sweep = json.loads(result.stdout)
    assert sweep["warnings"][0]["kind"] == "not_told_apart" and "does not tell 1 of 1" in result.stderr
    assert {effect for row in sweep["effects"] for effect in row} == {None}
