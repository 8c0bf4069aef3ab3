"""Measuring is stored apart from training, and what is stored is checked before it is trusted."""

import json
import shutil
from pathlib import Path

from house import LAB, QUICK, counts, logs, spec, status, write

FIRST_FORMAT = Path(__file__).resolve().parent.parent / "fixtures/workspace-1"


def rows(cli, name="s"):
    return json.loads(cli.run("study", "export", name, *LAB, "--json"))


def test_a_new_metric_or_test_file_trains_nothing(cli):
    cli.run("study", "run", spec(cli), *LAB)
    before = logs(cli)
    spec(cli, metrics=["perplexity", "contrastive_accuracy"])
    stage = json.loads(cli.run("study", "plan", "spec.json", *LAB, "--json", "--no-trial"))["stages"][-1]
    assert stage["trained"] and [one["state"] for one in stage["measurements"]] == ["done", "waiting"]
    cli.run("study", "run", "spec.json", *LAB)
    first = rows(cli)
    cli.run("study", "run", "spec.json", *LAB, "--test", write(cli, "other.jsonl", range(200, 209)))
    assert logs(cli) == before
    assert [row["n"] for row in first][1] == 12 and [row["n"] for row in rows(cli)][1] == 18


def test_a_damaged_result_is_redone(cli):
    cli.run("study", "run", spec(cli), *LAB, "--threads", 1)
    whole, before = rows(cli), logs(cli)
    (result,) = cli.folder.glob("lab/stages/*/metrics/*.json")
    record = result.parent.parent / "run/run.json"
    for file, content, trains in (
        (result, result.read_text()[:80], False),
        (result, "{}\n", False),
        (record, "{", True),
    ):
        file.write_text(content)
        found = status(cli)
        assert not found["finished"] or counts(found) == {"damaged_results": 1}
        cli.run("study", "run", "s", *LAB, "--threads", 1)
        assert rows(cli) == whole and (logs(cli) != before) == trains


def test_changed_data_is_noticed_and_restored(cli):
    cli.run("study", "run", spec(cli), *LAB)
    largest = max(cli.folder.glob("lab/data/*.jsonl"), key=lambda file: file.stat().st_size)
    whole = largest.read_text()
    largest.write_text("".join(whole.splitlines(keepends=True)[:5]))
    assert counts(status(cli)) == {"changed_data": 1}
    assert "as its hash shows" in cli.error(1, "study", "run", "s", *LAB)
    cli.run("study", "run", "spec.json", *LAB)
    assert largest.read_text() == whole


def test_an_old_figure_without_weights_stays_and_is_marked(cli):
    shutil.copytree(FIRST_FORMAT, cli.folder / "lab")
    before, first = logs(cli), rows(cli, "study")
    assert status(cli, "study")["finished"]
    cli.run("study", "run", "study", *LAB)
    assert logs(cli) == before and rows(cli, "study") == first
    (coherence,) = [row for row in first if row["metric"] == "coherence"]
    stored = json.loads(next(cli.folder.glob("lab/stages/*/metrics/coherence*")).read_text())["metrics"]["coherence"]
    assert (coherence["value"], coherence["judge_version"]) == (stored["value"], 1) and "old_judge" in counts(coherence)
    # It was measured on one transcript, and stored an interval all the same.
    assert stored["low"] is not None and coherence["low"] is None


def test_a_new_judge_measures_again_where_the_weights_are_kept(cli):
    cli.run("generate", "alchemy", "--count", 20, "-o", "alchemy.jsonl")
    cli.run("study", "run", spec(cli, corpus="alchemy.jsonl", metrics=["coherence"], settings=QUICK), *LAB)
    (result,) = cli.folder.glob("lab/stages/*/metrics/*.json")
    old = result.with_name(result.name.replace("-judge2-definition1", ""))
    old.write_text(result.read_text().replace('"judge_version":2', '"judge_version":1'))
    result.unlink()
    plan = cli.folder / "lab/studies/s/study.json"
    plan.write_text(json.dumps(json.loads(plan.read_text()) | {"versions": {}}))
    before = logs(cli)
    assert rows(cli)[0]["judge_version"] == 1
    cli.run("study", "run", "s", *LAB)
    assert rows(cli)[0]["judge_version"] == 2 and "old_judge" not in counts(status(cli)) and logs(cli) == before
