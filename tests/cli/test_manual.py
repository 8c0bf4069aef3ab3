"""Runs the commands of the manual's task pages as they stand, but for their sizes, models and addresses."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from mock_server import MockServer

ROOT = Path(__file__).resolve().parent.parent.parent
DOCS = ROOT / "docs"
SMALLEST = {"--count": "20", "--max-steps": "2", "--lora-rank": "2", "--shots": "1"}


def at_check_scale(words, stand_ins):
    words = [SMALLEST.get(before, stand_ins.get(word, word)) for before, word in zip(["", *words], words, strict=False)]
    if words[1:3] in (["study", "run"], ["study", "plan"]):
        words += ["--scale", "check"]
    if "prompt" in words:
        words += ["--answer-tokens", "8"]
    return words


def follow(cli, page, **stand_ins):
    """Saves the files that the page tells to save, and gives what each of its commands has printed."""
    text = (DOCS / page).read_text()
    for name, content in re.findall(r"as `([\w.]+)`:\n\n```\w+\n(.*?)```", text, re.S):
        (cli.folder / name).write_text(content)
    printed = []
    for line in "".join(re.findall(r"```sh\n(.*?)```", text, re.S)).splitlines():
        program, *words = at_check_scale(shlex.split(line, comments=True), stand_ins)
        if "slurm" in words:
            # test_slurm.py submits to a real cluster, which has no GPU to ask for.
            words = ["study", "plan", *words[2:]]
        if program == "statelens-cli":
            printed.append(cli.run(*words))
        elif "--export" in words:
            subprocess.run([Path(cli.program).with_name(program), *words], cwd=cli.folder, check=True)
    return printed


def test_the_first_ten_minutes(cli):
    assert "entity_accuracy" in follow(cli, "first-steps.md")[-1]


def test_your_own_data(cli):
    inspected, _, compared = follow(cli, "your-data.md")
    assert "transcripts: 2" in inspected and '"agreeing":1,"missing":0,"extra":0,"conflicting":1' in compared


def test_your_own_model(cli, causal):
    with MockServer() as server:
        models = {"HuggingFaceTB/SmolLM2-135M": str(causal / "model"), "http://localhost:8000/v1": server.address}
        assert "Only A is right" in follow(cli, "your-model.md", **models)[-1]
        assert server.prompts()


def test_your_own_world(cli):
    shutil.copytree(ROOT / "resources/worlds/blocks", cli.folder / "my-world")
    follow(cli, "worlds.md")
    assert ["red block", "on-table", "true"] in cli.json_lines("convert", "own.jsonl")[0]["steps"][1]["states"]["gold"]
    assert "coherence" in cli.run("study", "export", "training-size", "--workspace", "lab")
    rows = re.findall(
        r"^\| `(.*)` \| (coherent|incoherent|unreadable) \| `(.*)` \|$", (DOCS / "worlds.md").read_text(), re.M
    )
    name = cli.json_lines("convert", "own.jsonl")[0]["id"]
    lines = [{"transcript": name, "step": 0, "sentence": sentence} for sentence, _, _ in rows]
    judged = cli.json_lines("judge", "--data", "own.jsonl", "-", lines=lines)
    assert rows and [(one["verdict"], one["reason"]) for one in judged] == [row[1:] for row in rows]


@pytest.mark.usefixtures("host")
def test_a_gpu_elsewhere(cli):
    *_, results, script = follow(cli, "other-machines.md")
    assert "Entity accuracy" in results and "--gres=gpu:1" in script


def test_figures_for_a_paper(cli):
    follow(cli, "paper.md")
    assert 'width="76.99' in (cli.folder / "figures/training-size-1.svg").read_text()
    report = (cli.folder / "figures/training-size.html").read_text()
    assert "<td>alchemy.jsonl</td>" in report and "study run training-size --data alchemy.jsonl --scale check" in report
    assert "tabular" in (cli.folder / "differences.tex").read_text()


def test_inside_a_network(cli):
    _, _, pairs, lens, patching, *_ = follow(cli, "inside.md")
    assert '"clean_word":"three","corrupted_word":"two"' in pairs.splitlines()[0]
    assert "rank 2 of 210" in lens and "3.85 after the clean text and 2.01" in patching


def test_decoding(cli):
    assert "opening_state" in follow(cli, "decoding.md")[-1]


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)$", page.read_text(), re.M)
        return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]

    for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists() and (not anchor or anchor in anchors(target)), f"{page.name}: {file}#{anchor}"
        assert page.name == "README.md" or f"]({page.name})" in (DOCS / "README.md").read_text()
