"""The decodings that use a model's own state."""

import json

import pytest

BRIEF = "--batch-size 8 --max-steps 12".split()


@pytest.fixture(scope="module")
def runs(tmp_path_factory, cli_in, alchemy, example_run):
    """Beside the example's multitask run, one that can write its state first and one that can rerank."""
    cli = cli_in(tmp_path_factory.mktemp("decodings"))
    for method in ("ras", "both-to-text"):
        cli.run(
            "train",
            "--train",
            alchemy / "dev.jsonl",
            "--model",
            alchemy / "run",
            "--method",
            method,
            "--out",
            method,
            *BRIEF,
        )
    reranker = ["--reranker", cli.folder / "both-to-text", "--pool", 4]
    return {
        "checked": [example_run, "--decoding", "checked"],
        "reranked": [alchemy / "run", "--decoding", "reranked", *reranker],
        "state-first": [cli.folder / "ras", "--decoding", "state-first"],
    }


def texts_of(lines):
    return [[sample["text"] for sample in line["samples"]] for line in lines]


def write_lines(file, lines):
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))


@pytest.mark.parametrize("decoding", ["checked", "reranked", "state-first"])
def test_other_gold_states_change_no_sample(cli, alchemy, runs, decoding):
    transcripts = cli.json_lines("convert", alchemy / "dev.jsonl")
    for transcript in transcripts:
        for step in transcript["steps"]:
            step["states"]["gold"] = [[f"beaker {number}", "contents", "brown"] for number in range(1, 8)]
    write_lines(cli.folder / "corrupted.jsonl", transcripts)
    true, corrupted = (
        cli.json_lines("predict", *runs[decoding], "--data", data)
        for data in (alchemy / "dev.jsonl", "corrupted.jsonl")
    )
    assert texts_of(true) == texts_of(corrupted) and {len(texts) for texts in texts_of(true)} == {5}
    assert [line["samples"] for line in true] != [line["samples"] for line in corrupted]
    assert texts_of(true) != texts_of(cli.json_lines("predict", runs[decoding][0], "--data", alchemy / "dev.jsonl"))


def test_a_checked_sample_is_the_first_draw_that_the_judge_accepts_in_the_predicted_state(cli, alchemy, runs):
    data = ["--data", alchemy / "dev.jsonl"]
    checked = cli.json_lines("predict", *runs["checked"], *data, "--pool", 3)
    draws = texts_of(cli.json_lines("predict", runs["checked"][0], *data, "--samples", 15))
    transcripts = {one["id"]: one for one in cli.json_lines("convert", alchemy / "dev.jsonl")}
    believed, questions = [], []
    for number, (line, texts) in enumerate(zip(checked, draws, strict=True)):
        steps = [{"text": step["text"]} for step in transcripts[line["transcript"]]["steps"][: line["step"] + 1]]
        steps[-1]["states"] = {"gold": [fact for entity in line["state"].values() for fact in entity["facts"]]}
        believed.append({"id": str(number), "domain": "alchemy", "steps": steps})
        questions += [{"transcript": str(number), "step": line["step"], "sentence": text} for text in texts]
    write_lines(cli.folder / "believed.jsonl", believed)
    verdicts = iter(cli.json_lines("judge", "--data", "believed.jsonl", "-", lines=questions))
    for line, texts in zip(checked, draws, strict=True):
        left = [(text, next(verdicts)["verdict"] == "coherent") for text in texts]
        for sample in line["samples"]:
            passing = next((place for place, (_, passes) in enumerate(left[:3]) if passes), None)
            expected = (left[0][0], "none_passed", 3) if passing is None else (left[passing][0], "passed", passing)
            assert (sample["text"], sample["check"], len(sample["turned_down"])) == expected
            left = left[3 if passing is None else passing + 1 :]
    assert {sample["check"] for line in checked for sample in line["samples"]} == {"passed", "none_passed"}


def test_a_figure_stands_beside_its_controls_its_recall_and_its_time(cli, alchemy, runs):
    asking = ["--data", alchemy / "dev.jsonl", "--json", "--metrics", "coherence"]
    plain = json.loads(cli.run("evaluate", runs["checked"][0], *asking))["metrics"]["coherence"]
    evaluation = json.loads(cli.run("evaluate", *runs["checked"], *asking, "--pool", 2))
    coherence, recall = evaluation["metrics"].values()
    assert coherence["parts"]["plain"]["value"] == plain["value"] < coherence["value"]
    assert list(recall["parts"]) == ["plain", "opening_state"] and coherence["seconds"] > 0
    lines = cli.json_lines("predict", *runs["checked"], "--data", alchemy / "dev.jsonl", "--pool", 2)
    samples = [sample for line in lines for sample in line["samples"]]
    assert coherence["value"] == pytest.approx(sum(one["verdict"] == "coherent" for one in samples) / len(samples))
    counts = {warning["kind"]: warning["count"] for warning in evaluation["warnings"]}
    assert counts["none_passed"] == sum(one["check"] == "none_passed" for one in samples)


def test_the_examples_model_is_coherent_on_fresh_transcripts(cli, example_run):
    cli.run("generate", "alchemy", "--count", 60, "--seed", 5, "-o", "fresh.jsonl")
    options = ["--data", "fresh.jsonl", "--metrics", "coherence", "--decoding", "checked", "--json"]
    coherence = json.loads(cli.run("evaluate", example_run, *options))["metrics"]["coherence"]
    assert coherence["parts"]["plain"]["value"] > 0.75 and coherence["value"] > 0.95


def test_a_games_commands_are_checked_and_its_responses_are_not(cli, example_run):
    runs = [folder.parent for folder in example_run.parent.parent.glob("*/run/model")]
    run = next(run for run in runs if json.loads((run / "run.json").read_text())["settings"]["method"] == "auxiliary")
    cli.run("generate", "textworld", "--sample", "--count", 2, "--commands", 2, "-o", "games.jsonl")
    lines = cli.json_lines("predict", run, "--data", "games.jsonl", "--decoding", "checked", "--alternatives", 1)
    kinds = {
        (line["text"].startswith(">"), sample["check"] == "unchecked") for line in lines for sample in line["samples"]
    }
    assert kinds == {(True, True), (False, False)}


def test_what_a_run_cannot_do_is_refused(cli, alchemy, causal, runs):
    data = ["--data", alchemy / "dev.jsonl"]
    assert "train a probe" in cli.error(1, "predict", causal, *data, "--decoding", "checked")
    assert "ras" in cli.error(1, "evaluate", alchemy / "run", *data, "--decoding", "state-first")
    assert "--reranker" in cli.error(2, "predict", alchemy / "run", *data, "--decoding", "reranked")
    assert "cannot rerank" in cli.error(1, "predict", *runs["reranked"][:4], causal, *data)
    assert "--pool" in cli.error(2, "predict", alchemy / "run", *data, "--pool", 3)
    assert "only on coherence" in cli.error(2, "evaluate", *runs["checked"], *data, "--metrics", "perplexity")


def test_a_study_decodes_one_model_in_several_ways_and_trains_it_once(cli, alchemy):
    settings = {"max-steps": 4, "batch-size": 4, "tiny-width": 32}
    spec = {"name": "ways", "methods": ["ras"], "settings": settings, "test-examples": 24, "metrics": ["coherence"]}
    running = ["study", "run", "ways.json", "--data", alchemy / "train.jsonl", "--workspace", "lab"]
    (cli.folder / "ways.json").write_text(json.dumps(spec))
    cli.run(*running)
    weights = {file: file.stat().st_mtime_ns for file in cli.folder.glob("lab/stages/*/run/model/*.safetensors")}
    spec["methods"] += [{"method": "ras", "decoding": "state-first"}]
    spec["methods"] += [{"method": "ras", "decoding": name, "pool": 2} for name in ("checked", "reranked")]
    (cli.folder / "ways.json").write_text(json.dumps(spec))
    cli.run(*running)
    assert weights and weights == {file: file.stat().st_mtime_ns for file in weights}
    rows = json.loads(cli.run("study", "export", "ways", "--workspace", "lab", "--format", "json"))
    found = {(row["series"], row["metric"]): row for row in rows}
    assert found["ras, checked", "coherence.plain"]["value"] == found["ras", "coherence"]["value"]
    assert found["ras, reranked", "recall"]["decoding"] == "reranked, pool of 2"
    assert len({row["stage"] for row in rows}) == 1
    assert "ras, checked, by the opening state" in cli.run(
        "study", "export", "ways", "--workspace", "lab", "--format", "plotted"
    )

    spec["methods"] = [{"method": "text", "decoding": "checked"}]
    (cli.folder / "ways.json").write_text(json.dumps(spec))
    assert "has no checked decoding" in cli.attempt(*running).stderr
