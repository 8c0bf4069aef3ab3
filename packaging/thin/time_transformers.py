#!/usr/bin/env python3
"""Times Transformers on the training step that `statelens-cli doctor --full` times, and gives the ratio.

The model has BART-base's size and random weights, so nothing is downloaded. Transformers gets its best ordinary
settings: SDPA, fused AdamW, and one encoding of each context for both of its targets.
"""

import argparse
import re
import sys
import time
from pathlib import Path

try:
    import torch
    from torch.nn.utils.rnn import pad_sequence
    from transformers import BartConfig, BartForConditionalGeneration
except ImportError as failure:
    sys.exit(f"error: this Python has no {failure.name}; run the script with one that has PyTorch and Transformers")

PADDING = 1
IGNORED = -100
SECONDS_TO_SPEND = 4


def draw(least: int, spread: int, padding: int) -> torch.Tensor:
    """24 padded sequences, of the lengths that core/doctor/speed_check.cpp has."""
    rows = [torch.randint(3, 50265, (least + index * 7 % spread,)) for index in range(24)]
    return pad_sequence(rows, batch_first=True, padding_value=padding)


def seconds_a_step(device: str, precision: str) -> float:
    sizes = {"layers": 6, "attention_heads": 12, "ffn_dim": 3072}
    config = BartConfig(
        d_model=768,
        dropout=0.1,
        attention_dropout=0.1,
        activation_dropout=0.1,
        attn_implementation="sdpa",
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
    model = BartForConditionalGeneration(config).to(device).train()
    optimiser = torch.optim.AdamW(model.parameters(), lr=1e-5, weight_decay=0, fused=True)
    # cuDNN's attention compiles a plan for each new shape, so StateLens does not use it either.
    torch.backends.cuda.enable_cudnn_sdp(False)
    batch = [draw(88, 11, PADDING), draw(9, 12, IGNORED), draw(54, 9, IGNORED)]

    def mean_seconds(steps: int) -> float:
        start = time.perf_counter()
        for _ in range(steps):
            sources, *targets = (part.to(device, non_blocking=True) for part in batch)
            mask = sources != PADDING
            with torch.autocast(model.device.type, torch.bfloat16, enabled=precision == "bf16"):
                encoded = model.get_encoder()(sources, attention_mask=mask)
                losses = [model(encoder_outputs=encoded, attention_mask=mask, labels=labels).loss for labels in targets]
            loss = torch.stack(losses).mean()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
            optimiser.zero_grad()
        if model.device.type == "cuda":
            torch.cuda.synchronize(device)
        return (time.perf_counter() - start) / steps

    mean_seconds(1)
    seconds = mean_seconds(1)
    steps = min(100, int(SECONDS_TO_SPEND / seconds))
    return mean_seconds(steps) if steps > 1 else seconds


def timed_by_doctor(report: str) -> list[tuple[str, str, float]]:
    """The device, the precision and the seconds of each step in a report."""
    steps, device = [], ""
    for line in report.splitlines():
        if heading := re.match(r"(cpu|\w+:\d+): ", line):
            device = heading[1]
        elif step := re.search(r"ok +a training step of BART-base's size: ([\d.]+) s in (\w+)", line):
            steps.append((device, step[2], float(step[1])))
    return steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", nargs="?", type=Path, default=Path("statelens-doctor.txt"), help="doctor's report")
    parser.add_argument("--device", help="time only this one, such as cuda:0")
    options = parser.parse_args()
    steps = timed_by_doctor(options.report.read_text()) if options.report.is_file() else []
    if options.device:
        steps = [step for step in steps if options.device in (step[0], step[0].split(":")[0])]
    elif not steps:
        options.device = "cuda" if torch.cuda.is_available() else "cpu"
    if not steps:
        precision = "bf16" if options.device.startswith("cuda") and torch.cuda.is_bf16_supported(False) else "fp32"
        print(f"{options.device}: Transformers takes {seconds_a_step(options.device, precision):.4f} s in {precision}.")
        print(f"There is no ratio, since {options.report} has no step of StateLens on that device.")
    for device, precision, ours in steps:
        if not device.startswith(("cpu", "cuda")):
            print(f"{device}: Python's PyTorch has no such device.")
            continue
        theirs = seconds_a_step(device, precision)
        ratio = f"StateLens takes {ours:.4f} s, and is {theirs / ours:.2f} times as fast"
        print(f"{device}: Transformers takes {theirs:.4f} s in {precision}. {ratio}.", flush=True)


if __name__ == "__main__":
    main()
