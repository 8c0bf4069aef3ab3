"""Scores, greedy output, training and saved folders against Transformers, in fp32."""

import json

import pytest
import torch
from causal import thorough
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, BartConfig, GenerationConfig

MODELS = ["facebook/bart-base", "google-t5/t5-small", "google/flan-t5-small"]
CONTEXTS = [
    "the first beaker has 2 green, the second beaker is empty, the last beaker has 1 red. pour it into the first",
    "translate English to German: The key is in the chest, and Ann takes it.",
    "Où est la <mask> ? 東京 😀",
    # Longer than T5's farthest relative position.
    " ".join(f"Ann carries {count} lamps to room {count * 7}." for count in range(24)),
]
CANDIDATES = ["mix it", "mix it well", "", "the first beaker has 2 green and 1 red", "mix it", CONTEXTS[3][:700]]
PAIRS = [
    ("The key is in the chest.", "Ann takes the key."),
    ("Bob walks from the hall into the garden, where it rains.", "He gets wet."),
    ("A lamp is on.", "Nobody turns the lamp off before the morning comes."),
]


def load(model):
    network, report = AutoModelForSeq2SeqLM.from_pretrained(model, dtype=torch.float32, output_loading_info=True)
    assert not report["mismatched_keys"]
    assert set(report["missing_keys"]) <= {"final_logits_bias"}
    return AutoTokenizer.from_pretrained(model), network.eval()


@torch.no_grad()
def assert_same_scores(cli, model, folder, contexts=CONTEXTS, candidates=CANDIDATES):
    tokenizer, network = load(folder)
    lines = [{"context": context, "candidates": candidates} for context in contexts]
    for context, line in zip(contexts, cli.json_lines("score", "--model", model, "-", lines=lines), strict=True):
        encoded = network.get_encoder()(tokenizer(context, return_tensors="pt").input_ids)
        expected = []
        for candidate in candidates:
            labels = tokenizer(candidate, return_tensors="pt").input_ids
            logits = network(encoder_outputs=encoded, labels=labels).logits.double()
            expected.append(logits.log_softmax(-1).gather(2, labels[..., None]).sum().item())
        assert line["logprobs"] == pytest.approx(expected, abs=1e-3, rel=0)


@pytest.mark.parametrize("model", MODELS)
def test_summed_log_probabilities(cli, model):
    assert_same_scores(cli, model, model)


@pytest.mark.parametrize("model", MODELS)
def test_greedy_output(cli, model):
    tokenizer, network = load(model)
    names = ("decoder_start_token_id", "eos_token_id", "pad_token_id")
    network.generation_config = GenerationConfig(**{name: getattr(network.config, name) for name in names})
    lines = [{"context": context} for context in CONTEXTS]
    ours = cli.json_lines("complete", "--model", model, "--max-tokens", 24, "-", lines=lines)
    for context, line in zip(CONTEXTS, ours, strict=True):
        written = network.generate(**tokenizer(context, return_tensors="pt"), max_new_tokens=24)
        assert line["ids"] == written[0, 1:].tolist()


def write_pairs(file, pairs):
    steps = [[{"text": first, "states": {"gold": [["it", "is", "so"]]}}, {"text": second}] for first, second in pairs]
    file.write_text("".join(json.dumps({"steps": one}) + "\n" for one in steps))


def train(cli, model, method, *options):
    write_pairs(cli.folder / "train.jsonl", PAIRS)
    write_pairs(cli.folder / "dev.jsonl", PAIRS[:1])
    common = "--train train.jsonl --dev dev.jsonl --out run --precision fp32 --eval-every 100".split()
    cli.run("train", "--model", model, "--method", method, *common, *options)


@pytest.mark.parametrize("model", [thorough(MODELS[0]), MODELS[1], thorough(MODELS[2])])
def test_twenty_optimiser_steps(cli, model):
    options = "--max-steps 20 --batch-size 3 --dropout 0 --log-every 1 --learning-rate 2e-5 --schedule constant"
    train(cli, model, "text", *options.split(), "--clip-norm", 1, "--weight-decay", 0.1)
    events = map(json.loads, (cli.folder / "run/events.jsonl").read_text().splitlines())
    ours = [event["losses"]["text"] for event in events if event["event"] == "train"]

    tokenizer, network = load(model)
    sources = tokenizer([first for first, _ in PAIRS], padding=True, return_tensors="pt")
    labels = tokenizer([second for _, second in PAIRS], padding=True, return_tensors="pt").input_ids
    labels[labels == tokenizer.pad_token_id] = -100
    groups = [
        {"params": [weight for weight in network.parameters() if (weight.dim() > 1) == decays], "weight_decay": rate}
        for decays, rate in ((True, 0.1), (False, 0))
    ]
    optimiser = torch.optim.AdamW(groups, lr=2e-5, fused=True)
    theirs = []
    for _ in range(20):
        loss = network(**sources, labels=labels).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        theirs.append(loss.item())
    assert theirs[-1] < theirs[0] - 0.2
    assert ours == pytest.approx(theirs, abs=2e-3, rel=0)


@pytest.mark.parametrize("model", ["tiny", *MODELS])
def test_a_run_with_markers_loads_in_transformers(cli, model):
    train(cli, model, "multitask", "--max-steps", 2)
    folder = cli.folder / "run/model"
    assert len(AutoTokenizer.from_pretrained(folder)("[START][END]", add_special_tokens=False).input_ids) == 2
    assert_same_scores(cli, "run", folder, CONTEXTS[:2], ["[START]the is of it is so[END]", "He gets wet."])


@pytest.mark.parametrize(
    ("precision", "shard"), [(torch.float32, "1MB"), (torch.float16, "1GB"), (torch.bfloat16, "1MB")]
)
def test_other_sizes_shards_and_precisions(cli, precision, shard):
    torch.manual_seed(1)
    sizes = {"d_model": 40, "encoder_layers": 1, "decoder_layers": 3, "encoder_ffn_dim": 50, "decoder_ffn_dim": 70}
    heads = {"encoder_attention_heads": 2, "decoder_attention_heads": 5}
    config = BartConfig(**sizes, **heads, scale_embedding=True, activation_function="relu", init_std=0.2)
    folder = cli.folder / "model"
    AutoModelForSeq2SeqLM.from_config(config).to(precision).save_pretrained(folder, max_shard_size=shard)
    AutoTokenizer.from_pretrained(MODELS[0]).save_pretrained(folder)
    assert (folder / "model.safetensors.index.json").exists() == (shard == "1MB")
    assert_same_scores(cli, folder, folder, CONTEXTS[:2], CANDIDATES[:4])
