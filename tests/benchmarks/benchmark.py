"""Runs StateLens and Transformers in turn on the same work, model and precision, and prints a Markdown table."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import snapshot_download
from workloads import Work, Workloads, beaker_phrases, examples_of

HERE = Path(__file__).resolve().parent
HEADER = (
    "| Work | Precision | StateLens, s | Transformers, s | Ratio (range) | Share of product rate | Peak GB |\n"
    "|---|---|---|---|---|---|---|"
)


def output_of(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def product_rate(precision: str, device: str) -> float:
    """The best rate, in FLOP/s, of one large product; on a CPU through oneDNN."""
    kind = torch.bfloat16 if precision == "bf16" else torch.float32
    count = 2048 if device == "cpu" else 65536
    rows, weight = torch.randn(count, 768, dtype=kind, device=device), torch.randn(3072, 768, dtype=kind, device=device)
    times = []
    for _ in range(30):
        start = time.perf_counter()
        if device == "cpu" and precision == "fp32":
            torch.ops.mkldnn._linear_pointwise(rows, weight, None, "none", [], "")
        else:
            torch.nn.functional.linear(rows, weight)[0, 0].item()
        times.append(time.perf_counter() - start)
    return 2 * count * 768 * 3072 / min(times)


def require_agreement(work: Work, ours: Work, theirs: Work) -> None:
    if work["kind"] == "score":
        np.testing.assert_allclose(ours["results"], theirs["results"], rtol=0, atol=1e-3)
    elif work["kind"] == "best":
        np.testing.assert_array_equal(ours["results"], theirs["results"])
    elif work["kind"] == "epoch":
        np.testing.assert_equal(ours["tokens"], theirs["tokens"])
    elif work["kind"] == "sample":
        np.testing.assert_allclose(ours["tokens"], theirs["tokens"], rtol=0.1)


def compare(name: str, work: Work, options: argparse.Namespace) -> float:
    """Prints the row, and returns Transformers' time."""
    ours, theirs = [], []
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(work | {"device": options.device}, file)
        file.flush()
        for _ in range(options.rounds):
            ours.append(json.loads(output_of(options.build / "bin/statelens-benchmark", file.name)))
            theirs.append(json.loads(output_of(sys.executable, HERE / "peer.py", file.name)))
            require_agreement(work, ours[-1], theirs[-1])

    def median(results: list[Work], key: str) -> float:
        return float(statistics.median(result.get(key, 0) for result in results))

    seconds: list[float] = [median(side, "seconds") / work["units"] for side in (ours, theirs)]
    ratios = [peer["seconds"] / own["seconds"] for own, peer in zip(ours, theirs, strict=True)]
    share = "-"
    if work["flops"]:
        flops = work["flops"] + work.get("flops_per_token", 0) * median(ours, "tokens")
        share = f"{flops / median(ours, 'seconds') / product_rate(work['precision'], options.device):.0%}"
    memory = " / ".join(f"{median(side, 'peak_bytes') / 1e9:.1f}" for side in (ours, theirs))
    ratio = f"{seconds[1] / seconds[0]:.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
    print(
        f"| {name} | {work['precision']} | {seconds[0]:.3g} | {seconds[1]:.3g} | {ratio} | {share} | {memory} |",
        flush=True,
    )
    return seconds[1]


def time_score_command(base: Workloads, peer_seconds: float, options: argparse.Namespace) -> None:
    contexts = 10
    candidates = [text for texts in beaker_phrases() for text in texts]
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        for example in base.examples[:contexts]:
            print(json.dumps({"context": example.context, "candidates": candidates}), file=file, flush=True)
        start = time.perf_counter()
        output_of(
            options.build / "bin/statelens-cli", "score", "--model", base.model, "--device", options.device, file.name
        )
        seconds = (time.perf_counter() - start) / contexts
    print(
        f"| score command | fp32 | {seconds:.3g} | {peer_seconds:.3g} | {peer_seconds / seconds:.2f} | - | - |",
        flush=True,
    )


def add_common_options(parser: argparse.ArgumentParser, rows: str) -> None:
    parser.add_argument("--build", type=Path, default=HERE.parent.parent / "build")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", help="of " + rows)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="SCONE's alchemy-train.tsv")
    parser.add_argument("--tiny", type=Path, required=True, help="a multitask run of tiny")
    parser.add_argument("--trained", type=Path, required=True, help="a multitask run of BART-base")
    parser.add_argument("--base", type=Path, help="a model folder in place of facebook/bart-base")
    add_common_options(parser, "train-base, train-base-fp32, train-even, train-tiny, score, best, sample and probe")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    examples = examples_of(output_of(options.build / "bin/statelens-cli", "convert", options.data))
    folder: Any = options.base or snapshot_download(
        "facebook/bart-base", allow_patterns=["*.json", "*.txt", "*.safetensors"]
    )
    base = Workloads(Path(folder), examples)
    rates = {precision: product_rate(precision, options.device) for precision in ("fp32", "bf16")}
    faster = max(rates, key=lambda precision: rates[precision])
    longer = 1 if options.device == "cpu" else 20
    works: dict[str, Callable[[], Work]] = {
        "train-base": lambda: base.training("train", faster, 24, 3 * longer, [1]),
        "train-base-fp32": lambda: base.training("train", "fp32", 24, 3 * longer, [1]),
        "train-even": lambda: base.even_text(3 * longer),
        "train-tiny": lambda: Workloads(options.tiny / "model", examples).training(
            "train", "fp32", 32, 100, [0.8, 0.2]
        ),
        "score": base.all_scores,
        "best": lambda: Workloads(options.trained / "model", examples).best_states(1),
        "sample": lambda: Workloads(options.trained / "model", examples).samples(),
        "probe": lambda: base.training("probe", faster, 24, 2 * longer, [1]),
    }
    print("Matrix products:", ", ".join(f"{rate / 1e9:.0f} GFLOP/s in {name}" for name, rate in rates.items()), "\n")
    print(HEADER)
    for name in options.only or works:
        peer_seconds = compare(name, works[name](), options)
        if name == "score":
            time_score_command(base, peer_seconds, options)


if __name__ == "__main__":
    main()
