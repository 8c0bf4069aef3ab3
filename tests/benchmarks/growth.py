"""Times statelens-cli on one long transcript and on wide states, and how soon it answers Ctrl+C. Prints Markdown."""

import argparse
import json
import os
import random
import signal
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent


def long_transcript(folder: Path, steps: int) -> Path:
    draw = random.Random(1)
    things, rooms = ["ball", "mug", "sock", "map"], ["hall", "loft", "yard", "shed", "barn"]
    file = folder / f"long-{steps}.txt"
    file.write_text("".join(f"The {draw.choice(things)} moves to the {draw.choice(rooms)}.\n" for _ in range(steps)))
    return file


def wide_states(folder: Path, facts: int) -> Path:
    def step(story: int, number: int) -> dict[str, object]:
        state = [[f"lamp {lamp}", "colour", f"shade {number}"] for lamp in range(facts)]
        return {"text": f"Story {story}, step {number}.", "states": {"gold": state}}

    file = folder / f"wide-{facts}.jsonl"
    file.write_text("".join(json.dumps({"steps": [step(story, n) for n in range(5)]}) + "\n" for story in range(2)))
    return file


def start(program: str, *arguments: object) -> subprocess.Popen[bytes]:
    return subprocess.Popen([program, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def training(data: Path, out: Path, method: str = "text") -> list[object]:
    return ["train", "--train", data, "--method", method, "--out", out, "--device", "cpu"]


def peak_megabytes(process: subprocess.Popen[bytes]) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1000


def until_training_starts(program: str, data: Path, out: Path) -> str:
    started = time.monotonic()
    with start(program, *training(data, out)) as process:
        while not (out / "events.jsonl").exists():
            if process.poll() is not None:
                raise SystemExit(f"training on {data} failed")
            time.sleep(0.01)
        result = f"{time.monotonic() - started:.1f} s, {peak_megabytes(process):.0f} MB"
        process.kill()
    return result


def until_done(program: str, *arguments: object) -> str:
    started = time.monotonic()
    if start(program, *arguments).wait() != 0:
        raise SystemExit(f"{arguments} failed")
    return f"{time.monotonic() - started:.1f} s"


def answer_to_interrupt(program: str, after: float, *arguments: object) -> float:
    with start(program, *arguments) as process:
        time.sleep(after)
        asked = time.monotonic()
        process.send_signal(signal.SIGINT)
        process.wait()
    return time.monotonic() - asked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=os.environ.get("STATELENS_CLI", str(ROOT / "build/bin/statelens-cli")))
    program = parser.parse_args().program
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print("| Input | Work | Time |\n|---|---|---|")
        for steps in (3000, 30_000, 100_000):
            result = until_training_starts(program, long_transcript(folder, steps), folder / f"run-{steps}")
            print(f"| {steps:,} steps | Until training starts | {result} |", flush=True)
        for facts in (1000, 10_000):
            print(
                f"| {facts:,} facts a step | `inspect` | {until_done(program, 'inspect', wide_states(folder, facts))} |"
            )
        long, wide = long_transcript(folder, 30_000), wide_states(folder, 10_000)
        until_done(program, *training(wide, folder / "small", "multitask"), "--max-steps", 1)
        moments = (0.3, 0.6, 1, 1.5, 2, 3, 5)
        for label, work, commands in (
            ("30,000 steps", "train", [training(long, folder / f"long-{after}") for after in moments]),
            (
                "10,000 facts a step",
                "train",
                [training(wide, folder / f"wide-{after}", "multitask") for after in moments],
            ),
            ("30,000 steps", "evaluate", [["evaluate", folder / "small", "--data", long]] * len(moments)),
        ):
            waits = [
                answer_to_interrupt(program, after, *words) for after, words in zip(moments, commands, strict=True)
            ]
            print(f"| {label} | Ctrl+C in `{work}`, the slowest of {len(moments)} moments | {max(waits):.2f} s |")


if __name__ == "__main__":
    main()
