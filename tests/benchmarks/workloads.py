"""The work that benchmark.py gives to both sides, as token ids, with the arithmetic that it needs at least."""

import itertools
import json
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer

Work = dict[str, Any]
ORDINALS = ["first", "second", "third", "fourth", "fifth", "second to last", "last"]
COLOURS = ["brown", "green", "orange", "purple", "red", "yellow"]


@dataclass(frozen=True)
class Example:
    context: str
    state: str
    next_sentence: str


def phrase(ordinal: str, units: list[str]) -> str:
    contents = " and ".join(f"{count} {colour}" for colour, count in sorted(Counter(units).items()))
    return f"the {ordinal} beaker " + (f"has {contents}" if units else "is empty")


def beaker_phrases() -> list[list[str]]:
    fillings = [list(units) for size in range(5) for units in itertools.combinations_with_replacement(COLOURS, size)]
    return [[phrase(ordinal, units) for units in fillings] for ordinal in ORDINALS]


def examples_of(native_text: str) -> list[Example]:
    examples = []
    for line in native_text.splitlines():
        steps = json.loads(line)["steps"]
        for step in range(1, len(steps) - 1):
            contents = [value.replace("empty", "").split() for _, _, value in steps[step]["states"]["gold"]]
            context = ". ".join(earlier["text"] for earlier in steps[: step + 1])
            examples.append(Example(context, ", ".join(map(phrase, ORDINALS, contents)), steps[step + 1]["text"]))
    random.Random(1).shuffle(examples)
    return examples


class Workloads:
    """Each work has "units", to divide its time by, and "flops" for its matrix products outside attention."""

    def __init__(self, model: Path, examples: list[Example]) -> None:
        self.model = model
        self.examples = examples
        self.tokenizer: Any = AutoTokenizer.from_pretrained(model)
        config = json.loads((model / "config.json").read_text())
        width, inner = config["d_model"], config["encoder_ffn_dim"]
        self.encoder_flops = 2 * config["encoder_layers"] * width * (4 * width + 2 * inner)
        self.cross_flops = 2 * config["decoder_layers"] * width * 2 * width
        self.decoder_flops = 2 * width * (config["decoder_layers"] * (6 * width + 2 * inner) + config["vocab_size"])

    def ids(self, text: str, special: bool = True) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=special).input_ids)

    def work(self, kind: str, precision: str, units: int, flops: float | None, **fields: Any) -> Work:
        return {
            "kind": kind,
            "model": str(self.model),
            "precision": precision,
            "units": units,
            "flops": flops,
            **fields,
        }

    def training(self, kind: str, precision: str, size: int, steps: int, weights: list[float]) -> Work:
        """The first term is the state, and the second, if any, the next sentence. Batches are grouped by length."""
        rows: list[Work] = [
            {"source": self.ids(one.context), "targets": [self.ids(one.state), self.ids(one.next_sentence)]}
            for one in self.examples[: size * max(steps, 50)]
        ]
        rows = [row | {"targets": row["targets"][: len(weights)]} for row in rows]
        rows.sort(key=lambda row: len(row["source"]))
        grouped = [rows[first : first + size] for first in range(0, len(rows), size)]
        batches = [grouped[(2 * index + 1) * len(grouped) // (2 * steps)] for index in range(steps)]
        sources = sum(len(row["source"]) for batch in batches for row in batch)
        targets = sum(len(labels) for batch in batches for row in batch for labels in row["targets"])
        by_source = 2 * self.cross_flops if kind == "probe" else 3 * (self.encoder_flops + self.cross_flops)
        flops = sources * by_source + 3 * targets * self.decoder_flops
        warm_up = batches if kind == "probe" else batches[: 1 + steps // 10]
        return self.work(kind, precision, steps, flops, weights=weights, batches=batches, warm_up=warm_up)

    def even_text(self, steps: int) -> Work:
        """Sixteen contexts of near-equal length with their next sentences, so that Transformers hardly pads."""
        rows: list[Work] = [
            {"source": self.ids(one.context), "targets": [self.ids(one.next_sentence)]} for one in self.examples
        ]
        rows.sort(key=lambda row: (abs(len(row["source"]) - 93), abs(len(row["targets"][0]) - 12)))
        batch = rows[:16]
        by_source, by_target = self.encoder_flops + self.cross_flops, self.decoder_flops
        flops = 3 * steps * sum(len(row["source"]) * by_source + len(row["targets"][0]) * by_target for row in batch)
        return self.work("train", "fp32", steps, flops, weights=[1], batches=[batch] * steps, warm_up=[batch])

    def all_scores(self) -> Work:
        source = self.ids(self.examples[0].context)
        candidates = [[self.ids(text) for text in texts] for texts in beaker_phrases()]
        nodes = {tuple(ids[:end]) for group in candidates for ids in group for end in range(len(ids))}
        flops = len(source) * (self.encoder_flops + self.cross_flops) + len(nodes) * self.decoder_flops
        return self.work("score", "fp32", 1, flops, sources=[source], prefixes=[[]] * 7, candidates=candidates)

    def best_states(self, contexts: int) -> Work:
        opening = [self.tokenizer.bos_token_id, self.tokenizer.convert_tokens_to_ids("[START]")]
        candidates = [[self.ids(text + ",", special=False) for text in texts] for texts in beaker_phrases()]
        sources = [self.ids(one.context) for one in self.examples[:contexts]]
        return self.work("best", "fp32", contexts, None, sources=sources, prefixes=[opening] * 7, candidates=candidates)

    def samples(self) -> Work:
        sources = sorted((self.ids(one.context) for one in self.examples[:100]), key=len)
        return self.work(
            "sample",
            "fp32",
            1,
            sum(map(len, sources)) * (self.encoder_flops + self.cross_flops),
            flops_per_token=self.decoder_flops,
            batches=[sources[first : first + 25] for first in range(0, len(sources), 25)],
            prefix=[self.tokenizer.bos_token_id],
            banned=self.tokenizer.convert_tokens_to_ids(["[START]", "[END]"]),
        )
