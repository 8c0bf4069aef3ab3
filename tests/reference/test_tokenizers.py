"""Token ids against Transformers' own tokenizers."""

import os
import pydoc_data.topics
import random
from pathlib import Path

import pytest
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


def mismatches(cli, model, reference):
    wanted = texts()
    ours = cli.json_lines("tokenize", "--model", model, "-", lines=[{"text": text} for text in wanted])
    theirs = AutoTokenizer.from_pretrained(reference)(wanted).input_ids
    return [
        (text, line["ids"], ids) for text, line, ids in zip(wanted, ours, theirs, strict=True) if line["ids"] != ids
    ]


@pytest.mark.parametrize("model", ["facebook/bart-base", "google-t5/t5-small", "google/flan-t5-small"])
def test_published_tokenizers(cli, model):
    assert mismatches(cli, model, model)[:5] == []


def test_a_learned_tokenizer_with_markers(cli, alchemy):
    assert mismatches(cli, alchemy / "run", alchemy / "run/model")[:5] == []
