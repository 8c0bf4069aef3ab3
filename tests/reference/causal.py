"""What the tests of decoder-only models and of adapters share: small models, and Transformers' side of each check."""

import json

import pytest
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModelForCausalLM

PUBLISHED = ["openai-community/gpt2", "EleutherAI/pythia-70m", "HuggingFaceTB/SmolLM2-135M"]
CONTEXTS = [
    "the first beaker has 2 green, the second beaker is empty. pour it into the first\n",
    "The key is in the chest, and",
    "The key is in the chest, and Ann takes it. Où est la clé ? 東京 😀",
    "A",
    " ".join(f"Ann carries {count} lamps to room {count * 7}." for count in range(12)),
]
CANDIDATES = [" mix it", " mix it well", "", "the first beaker has 2 green and 1 red\n", " mix it"]
# The first two begin alike, so they share a trunk.
STORIES = [
    [("A key lies.", "chest"), ("Ann takes it.", "hand"), ("End.", None)],
    [("A key lies.", "chest"), ("Bob\nwalks.", None)],
    [("Dusk.", "lamp"), ("Nobody comes.", None)],
]
SIZES = {"hidden_size": 32, "intermediate_size": 40, "num_hidden_layers": 3, "num_attention_heads": 4}
GROUPED = SIZES | {"num_key_value_heads": 2}
LLAMA3 = {"factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0, "original_max_position_embeddings": 64}
SMALL = {
    "gpt2": ("gpt2", {"n_embd": 32, "n_layer": 2, "n_head": 4, "n_inner": 40}),
    "gpt_neox": ("gpt_neox", SIZES | {"use_parallel_residual": False, "rotary_pct": 0.5}),
    "llama3": ("llama", GROUPED | {"rope_parameters": {"rope_type": "llama3", "rope_theta": 500.0} | LLAMA3}),
    "llama-biases": ("llama", SIZES | {"attention_bias": True, "mlp_bias": True, "tie_word_embeddings": True}),
    "qwen2": ("qwen2", GROUPED | {"use_sliding_window": True, "sliding_window": 5, "max_window_layers": 2}),
    "qwen3": ("qwen3", GROUPED | {"head_dim": 12, "tie_word_embeddings": True}),
    "gemma3": (
        "gemma3_text",
        SIZES
        | {"num_key_value_heads": 1, "head_dim": 16, "sliding_window": 6, "sliding_window_pattern": 2}
        | {"query_pre_attn_scalar": 20, "rope_scaling": {"rope_type": "linear", "factor": 8.0}},
    ),
    "olmo2": ("olmo2", GROUPED),
}


def thorough(name):
    return pytest.param(name, marks=pytest.mark.thorough)


def tolerance_of(model):
    """Pythia's activations are very large, so the order of a sum shows in its results."""
    return 2e-2 if "pythia" in str(model) else 2e-3


def write_small_model(folder, name):
    """Random weights, with gains and biases far from where they start, and a tokenizer that puts <s> in front."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=320, special_tokens=["<s>", "</s>"], initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator(CONTEXTS, trainer)
    tokenizer.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 0)])
    family, fields = SMALL[name]
    tokens = {"vocab_size": tokenizer.get_vocab_size(), "bos_token_id": 0, "eos_token_id": 1, "pad_token_id": None}
    torch.manual_seed(1)
    network = AutoModelForCausalLM.from_config(AutoConfig.for_model(family, **fields, **tokens))
    with torch.no_grad():
        for weight in network.parameters():
            weight += 0.15 * torch.randn_like(weight)
    network.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def model_for(cli, name):
    return name if name in PUBLISHED else write_small_model(cli.folder / "model", name)


def tokenizer_of(model):
    file = hf_hub_download(model, "tokenizer.json") if model in PUBLISHED else model / "tokenizer.json"
    return Tokenizer.from_file(str(file))


def load(model):
    network, report = AutoModelForCausalLM.from_pretrained(model, dtype=torch.float32, output_loading_info=True)
    assert not report["mismatched_keys"] and not report["missing_keys"]
    return network.eval()


def bare(tokenizer, text):
    return tokenizer.encode(text, add_special_tokens=False).ids


def log_probability(network, source, target):
    """One sequence for one target, as a script would have it."""
    logits = network(input_ids=torch.tensor([source + target])).logits[0, len(source) - 1 : -1]
    return logits.double().log_softmax(-1).gather(1, torch.tensor(target, dtype=torch.long)[:, None]).sum()


@torch.no_grad()
def assert_same_scores(cli, model, network, tokenizer, tolerance, candidates=CANDIDATES, contexts=CONTEXTS):
    lines = [{"context": context, "candidates": candidates} for context in contexts]
    for context, line in zip(contexts, cli.json_lines("score", "--model", model, "-", lines=lines), strict=True):
        source = tokenizer.encode(context).ids
        expected = [log_probability(network, source, bare(tokenizer, text)).item() for text in candidates]
        assert line["logprobs"] == pytest.approx(expected, abs=tolerance, rel=0)


def write_stories(file, stories):
    def step(text, place):
        return {"text": text} | ({"states": {"gold": [["key", "place", place]]}} if place else {})

    file.write_text("".join(json.dumps({"steps": [step(*one) for one in story]}) + "\n" for story in stories))


def train(cli, model, method, out, *options):
    """Every step learns all of the stories. Gives each step's losses."""
    write_stories(cli.folder / "train.jsonl", STORIES)
    write_stories(cli.folder / "dev.jsonl", STORIES[2:])
    common = "--train train.jsonl --dev dev.jsonl --precision fp32 --eval-every 100 --batch-size 8 --dropout 0"
    common += " --log-every 1 --schedule constant --warmup 0 --clip-norm 1 --weight-decay 0.1"
    cli.run("train", "--model", model, "--method", method, "--out", out, *common.split(), *options)
    events = map(json.loads, (cli.folder / out / "events.jsonl").read_text().splitlines())
    return [event["losses"] for event in events if event["event"] == "train"]


def sequences_of(tokenizer, terms):
    """For each term, its sources and targets as the manual describes them."""

    def line(text):
        return bare(tokenizer, text.replace("\n", " ")) + bare(tokenizer, "\n")

    pairs = {"text": [], "state": []}
    for story in STORIES:
        source = tokenizer.encode("").ids
        for (text, place), (following, _) in zip(story, story[1:], strict=False):
            source = source + line(text)
            pairs["text"].append((source, line(following)))
            pairs["state"].append((source, bare(tokenizer, f"[START]the place of key is {place}[END]")))
    return {term: pairs[term] for term in terms}


def mean_loss(network, pairs):
    rows = [torch.tensor(source + target[:-1]) for source, target in pairs]
    language = network.get_base_model() if hasattr(network, "peft_config") else network
    hidden = language.base_model(torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)).last_hidden_state
    asked = [vectors[len(source) - 1 : len(row)] for vectors, row, (source, _) in zip(hidden, rows, pairs, strict=True)]
    labels = torch.tensor([token for _, target in pairs for token in target])
    return torch.nn.functional.cross_entropy(language.get_output_embeddings()(torch.cat(asked)), labels)


def losses_of_steps(network, losses, weights, rate, steps):
    """`losses` gives each term's loss for the network as it is."""
    trained = [weight for weight in network.parameters() if weight.requires_grad]
    groups = [
        {"params": [weight for weight in trained if (weight.dim() > 1) == decays], "weight_decay": decay}
        for decays, decay in ((True, 0.1), (False, 0))
    ]
    optimiser = torch.optim.AdamW(groups, lr=rate, fused=True)
    history = []
    for _ in range(steps):
        now = losses()
        sum(weights[term] * loss for term, loss in now.items()).backward()
        torch.nn.utils.clip_grad_norm_(trained, 1)
        optimiser.step()
        optimiser.zero_grad()
        history.append({term: loss.item() for term, loss in now.items()})
    return history


def assert_same_losses(ours, theirs, tolerance):
    assert sum(theirs[-1].values()) < sum(theirs[0].values()) - 0.2
    for term in theirs[0]:
        assert [step[term] for step in ours] == pytest.approx([step[term] for step in theirs], abs=tolerance, rel=0)


def assert_same_training(ours, network, tokenizer, weights, rate, tolerance):
    sequences = sequences_of(tokenizer, weights)

    def losses():
        return {term: mean_loss(network, pairs) for term, pairs in sequences.items()}

    assert_same_losses(ours, losses_of_steps(network, losses, weights, rate, len(ours)), tolerance)
