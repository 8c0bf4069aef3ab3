"""Token ids against Transformers' own tokenizers, and against the tokenizers package for decoder-only models."""

import json
import os
import pydoc_data.topics
import random
from pathlib import Path

import pytest
from tokenizers import AddedToken, Regex, Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import AutoTokenizer

AWKWARD = [
    *[
        "",
        " ",
        "  ",
        "\n",
        "\t",
        "\r\n",
        "\0",
        "\x7f",
        "\u00a0",
        "\u2028",
        "\u200b",
        "\ufeff",
        "\u3000",
        "\u0085",
        "\ufffd",
    ],
    *["<s>", "</s>", "<pad>", "<unk>", "<mask>", "<extra_id_0>", "<extra_id_99>", "[START]", "[END]", "<", "▁", "Ġ"],
    *["it's", "IT'S", "they'll", "'", "’s", "don't", "1/4", "3.14159", "1234567890", "٣", "Ⅷ", "½", "x²", "{a}", "\\"],
    *["é", "e\u0301", "ß", "İ", "ﬁ", "ｆｕｌｌ", "Привет", "ελλάδα", "中文", "한글", "ｶﾞ", "مرحبا", "नमस्ते", "ไทย"],
    *["😀", "👩‍👩‍👧", "🇫🇷", "…", "—", "beaker", "The", ",", ".", "a" * 80, "https://example.org/a?b=c&d"],
    *["<|endoftext|>", "<|im_start|>", "<bos>", "<think>", "<unused7>", "<unused70>", "<0x41>", "[L]", "[R]", " " * 30],
    *[
        "\x04",
        "\u180e",
        "\u212b",
        "\u1112\u1161\u11ab",
        "a\u0301\u0323",
        "\u0958",
        "가\u11a7",
        "'ſ",
        "\n\n",
        " \n ",
        "\U00040000",
    ],
]


def texts():
    """Python's manual stands in for real prose and code; SCONE's sentences join it where the data is at hand."""
    lines = [line for topic in pydoc_data.topics.topics.values() for line in topic.splitlines()]
    real = list(dict.fromkeys(lines))[:4000]
    if folder := os.environ.get("STATELENS_PUBLIC_DATA"):
        rows = (Path(folder) / "scone/alchemy-train.tsv").read_text().splitlines()
        real += [cell for row in rows for cell in row.split("\t")[2::2]]
    draw = random.Random(1)
    mixtures = [draw.choice(["", " "]).join(draw.choices(AWKWARD, k=draw.randint(2, 6))) for _ in range(3000)]
    return real + AWKWARD + mixtures


def mismatches(cli, model, encode):
    wanted = texts()
    ours = cli.json_lines("tokenize", "--model", model, "-", lines=[{"text": text} for text in wanted])
    theirs = encode(wanted)
    return [
        (text, line["ids"], ids) for text, line, ids in zip(wanted, ours, theirs, strict=True) if line["ids"] != ids
    ]


def by_transformers(model):
    return lambda wanted: AutoTokenizer.from_pretrained(model)(wanted).input_ids


def by_the_file(tokenizer):
    """AutoTokenizer is no reference for decoder-only models, since a family's class can override tokenizer.json."""
    return lambda wanted: [encoding.ids for encoding in tokenizer.encode_batch_fast(wanted)]


@pytest.mark.parametrize("model", ["facebook/bart-base", "google-t5/t5-small", "google/flan-t5-small"])
def test_published_tokenizers(cli, model):
    assert mismatches(cli, model, by_transformers(model))[:5] == []


def test_a_learned_tokenizer_with_markers(cli, alchemy):
    assert mismatches(cli, alchemy / "run", by_transformers(alchemy / "run/model"))[:5] == []


@pytest.mark.parametrize("model", ["openai-community/gpt2", "EleutherAI/pythia-70m", "HuggingFaceTB/SmolLM2-135M"])
def test_published_decoder_only_tokenizers(cli, model):
    assert mismatches(cli, model, by_the_file(Tokenizer.from_pretrained(model)))[:5] == []


LLAMA_3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)


def trained(normalizer=None, pre_tokenizer=None, alphabet=(), byte_pieces=0, **options):
    """A small BPE. Without an alphabet it knows only the characters of some English, so most scripts are unknown."""
    learner = Tokenizer(models.BPE())
    learner.normalizer, learner.pre_tokenizer = normalizer, pre_tokenizer
    lines = texts()[:600] + (AWKWARD * 20 if alphabet else [])
    learner.train_from_iterator(
        lines, trainers.BpeTrainer(vocab_size=900, initial_alphabet=list(alphabet), show_progress=False)
    )
    learned = json.loads(learner.to_str())["model"]
    pieces = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(byte_pieces)), *learned["vocab"]]
    # The last merges are left out, so that only ignore_merges reaches their pieces.
    merges = [tuple(merge) for merge in learned["merges"][:-100]]
    vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    tokenizer = Tokenizer(models.BPE(vocabulary, merges, **options))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, pre_tokenizer
    return tokenizer


def byte_level(split, normalizer=None, **options):
    steps = pre_tokenizers.Sequence([split, pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)])
    return trained(normalizer, steps, pre_tokenizers.ByteLevel.alphabet(), **options)


def byte_fallback(normalizer=None, pre_tokenizer=None, byte_pieces=256, fuse_unk=True):
    tokenizer = trained(
        normalizer, pre_tokenizer, (), byte_pieces, unk_token="<unk>", fuse_unk=fuse_unk, byte_fallback=True
    )
    tokenizer.post_processor = begin_first()
    return tokenizer


def begin_first():
    return processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 1)])


def llama_2():
    tokenizer = byte_fallback(normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]))
    tokenizer.add_tokens([AddedToken("[START]", normalized=True)])
    return tokenizer


def llama_2_with_metaspace():
    return byte_fallback(None, pre_tokenizers.Metaspace(prepend_scheme="first", split=False))


def llama_3():
    tokenizer = byte_level(pre_tokenizers.Split(Regex(LLAMA_3_WORDS), "isolated"), ignore_merges=True)
    tokenizer.post_processor = processors.Sequence([processors.ByteLevel(), begin_first()])
    return tokenizer


def qwen():
    tokenizer = byte_level(
        pre_tokenizers.Split(Regex(LLAMA_3_WORDS.replace("{1,3}", "")), "isolated"), normalizers.NFC()
    )
    tokenizer.post_processor = processors.ByteLevel()
    tokenizer.add_special_tokens(["<|endoftext|>", "<|im_start|>"])
    tokenizer.add_tokens([AddedToken("<think>", normalized=False)])
    return tokenizer


def gemma_3():
    tokenizer = byte_fallback(normalizers.Replace(" ", "▁"), pre_tokenizers.Split(" ", "merged_with_previous"))
    added = [f"<unused{number}>" for number in range(6000)] + [run * size for run in "\n▁" for size in range(2, 32)]
    tokenizer.add_tokens([AddedToken(token, normalized=False) for token in added])
    return tokenizer


def olmo_2():
    return byte_level(pre_tokenizers.Split(Regex(LLAMA_3_WORDS), "removed", invert=True))


def unknown_characters_and_stripping_tokens():
    tokenizer = byte_fallback(None, pre_tokenizers.Metaspace(), byte_pieces=0xE0)
    tokenizer.add_tokens([AddedToken("[L]", lstrip=True), AddedToken("[R]", rstrip=True), "  "])
    return tokenizer


def the_other_ways_to_split():
    steps = [
        pre_tokenizers.Digits(),
        pre_tokenizers.Split(Regex(r"[.,]"), "contiguous"),
        pre_tokenizers.Split("e", "merged_with_previous"),
        pre_tokenizers.Split(Regex(r"\s"), "merged_with_next"),
    ]
    return byte_fallback(None, pre_tokenizers.Sequence(steps), byte_pieces=0, fuse_unk=False)


SHAPES = [
    *[llama_2, llama_2_with_metaspace, llama_3, qwen, gemma_3, olmo_2],
    *[unknown_characters_and_stripping_tokens, the_other_ways_to_split],
]


@pytest.mark.parametrize("shape", SHAPES)
def test_tokenizers_in_the_shapes_of_other_families(cli, tmp_path, shape):
    tokenizer = shape()
    tokenizer.add_special_tokens(["<unk>", "<s>", "</s>"])
    folder = tmp_path / "model"
    folder.mkdir()
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "config.json").write_text(json.dumps({"model_type": "llama", "bos_token_id": 1, "eos_token_id": 2}))
    assert mismatches(cli, folder, by_the_file(tokenizer))[:5] == []
