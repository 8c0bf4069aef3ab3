"""Times decoder-only models against Transformers on plays of TextWorld, and prints a Markdown table."""

import argparse
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmark import HEADER, add_common_options, compare, output_of
from huggingface_hub import snapshot_download
from workloads import Work

PYTHIA = "EleutherAI/pythia-70m"
SMOL = "HuggingFaceTB/SmolLM2-135M"
BATCH = 24


def write_plays(cli: Path, file: Path, count: int, *options: object) -> None:
    """One play of each game, since plays of one game share their opening."""
    by_game: dict[str, str] = {}
    for line in output_of(cli, "generate", "textworld", "--sample", *options).splitlines():
        by_game.setdefault(json.loads(line)["group"], line)
    file.write_text("".join(line + "\n" for line in list(by_game.values())[:count]))


def examples_of(cli: Path, plays: Path, model: Path) -> list[Work]:
    """Every context that has both targets, in the tokens that training gives it."""

    def example_at(place: tuple[str, int]) -> Work:
        where = ["--transcript", place[0], "--step", place[1], "--model", model, "--method", "multitask"]
        source, *targets = (json.loads(line)["ids"] for line in output_of(cli, "input", plays, *where).splitlines())
        return {"source": source, "targets": targets}

    lines = map(json.loads, plays.read_text().splitlines())
    with ThreadPoolExecutor(2) as pool:
        examples = pool.map(
            example_at, [(play["id"], step) for play in lines for step in range(len(play["steps"]) - 1)]
        )
    return [example for example in examples if len(example["targets"]) == 2]


def in_batches(rows: list[Work], size: int) -> list[list[Work]]:
    return [rows[first : first + size] for first in range(0, len(rows), size)]


def epoch(model: Path, examples: list[Work], rank: int) -> Work:
    batches = in_batches(examples, BATCH)
    markers = [examples[0]["targets"][1][0], examples[0]["targets"][1][-1]]
    work = {"kind": "epoch", "model": str(model), "precision": "fp32", "units": 1, "flops": None, "weights": [0.5, 0.5]}
    return work | {"batches": batches, "warm_up": [batches[0][:2]], "markers": markers, "lora_rank": rank}


def samples(run: Path, examples: list[Work]) -> Work:
    sources = [example["source"] for example in examples[:100]]
    state = examples[0]["targets"][1]
    work = {"kind": "sample", "model": str(run / "model"), "precision": "fp32", "units": 1, "flops": None}
    batches = [sources[first : first + 25] for first in range(0, len(sources), 25)]
    return work | {"batches": batches, "prefix": [], "banned": [state[0], state[-1]], "ends": sources[0][-1:]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trained", type=Path, help="a multitask run of Pythia-70M on TextWorld, to sample from")
    parser.add_argument("--plays", type=int, default=12)
    add_common_options(parser, "pythia, smollm-lora, sample, pythia-whole and smollm-lora-whole")
    options = parser.parse_args()
    cli = options.build / "bin/statelens-cli"
    print(HEADER)
    for name in options.only or ["pythia", "smollm-lora", "sample", "pythia-whole", "smollm-lora-whole"]:
        hub_name = SMOL if name.startswith("smollm") else PYTHIA
        model = Path(snapshot_download(hub_name, allow_patterns=["*.json", "model.safetensors"]))
        with tempfile.NamedTemporaryFile(suffix=".jsonl") as file:
            write_plays(cli, Path(file.name), options.plays, *([] if name.endswith("whole") else ["--commands", 6]))
            examples = examples_of(cli, Path(file.name), model)
        rank = 8 if "lora" in name else 0
        compare(name, samples(options.trained, examples) if name == "sample" else epoch(model, examples, rank), options)


if __name__ == "__main__":
    main()
