"""The simulator of PDDL worlds against unified-planning and PlanBench."""

import itertools
import json
import os
import random
import re
from pathlib import Path

import pytest
import yaml
from unified_planning.io import PDDLReader
from unified_planning.shortcuts import SequentialSimulator, get_environment

ROOT = Path(__file__).resolve().parent.parent.parent
WORLDS = [ROOT / "tests/fixtures/worlds/ferry", ROOT / "tests/fixtures/worlds/lamps", ROOT / "resources/worlds/blocks"]


def fact_of(predicate, names):
    return [names[0] if names else "world", predicate, ", ".join(names[1:]) or "true"]


def groundings(problem, signature):
    return itertools.product(*(list(problem.objects(parameter.type)) for parameter in signature))


def facts_in(problem, state):
    return sorted(
        fact_of(fluent.name, [one.name for one in objects])
        for fluent in problem.fluents
        if fluent.type.is_bool_type()
        for objects in groundings(problem, fluent.signature)
        if state.get_value(fluent(*objects)).is_true()
    )


def in_lower_case(facts):
    return sorted([part.lower() for part in fact] for fact in facts)


@pytest.mark.parametrize("world", WORLDS, ids=lambda world: world.name)
def test_every_action_in_random_walks(cli, world):
    get_environment().credits_stream = None
    problem = PDDLReader().parse_problem(world / "domain.pddl", sorted(world.glob("problems/*"))[-1])
    problem.clear_quality_metrics()
    # Without its wording an action's sentence is its name and its objects.
    (cli.folder / "world").mkdir()
    (cli.folder / "world/domain.pddl").write_text((world / "domain.pddl").read_text())
    moves = [(action, objects) for action in problem.actions for objects in groundings(problem, action.parameters)]
    sentences = [" ".join([action.name, *(one.name for one in objects)]) for action, objects in moves]
    background = [[one.name, "type", one.type.name] for one in problem.all_objects]
    transcripts, lines, expected, states = [], [], [], []
    with SequentialSimulator(problem) as simulator:
        for seed in range(3):
            draw, state = random.Random(seed), simulator.get_initial_state()
            steps = [{"text": "At first.", "states": {"gold": facts_in(problem, state)}}]
            for step in range(12):
                after = [
                    simulator.apply(state, *move) if simulator.is_applicable(state, *move) else None for move in moves
                ]
                lines += [{"transcript": str(seed), "step": step, "sentence": sentence} for sentence in sentences]
                expected += [None if one is None else facts_in(problem, one) for one in after]
                # An action is drawn first, so that one with few groundings gets its turn.
                possible = [index for index, one in enumerate(after) if one is not None]
                action = draw.choice(sorted({moves[index][0].name for index in possible}))
                chosen = draw.choice([index for index in possible if moves[index][0].name == action])
                state = after[chosen]
                steps.append({"text": sentences[chosen]})
                states.append(facts_in(problem, state))
            transcripts.append({"id": str(seed), "background": background, "steps": steps})
    (cli.folder / "walks.jsonl").write_text("\n".join(map(json.dumps, transcripts)))

    replayed = cli.json_lines("convert", "walks.jsonl", "--world", "world")
    assert [in_lower_case(step["states"]["gold"]) for one in replayed for step in one["steps"][1:]] == states
    verdicts = cli.json_lines("judge", "--data", "walks.jsonl", "--world", "world", "-", lines=lines)
    assert {line["verdict"] for line in verdicts} == {"coherent", "incoherent"}
    assert [line["state"] and in_lower_case(line["state"]) for line in verdicts] == expected
    assert all(line["reason"] for line in verdicts)


def test_all_final_states_of_planbench(cli):
    if "STATELENS_PUBLIC_DATA" not in os.environ:
        pytest.skip("the public data is not here")
    data = Path(os.environ["STATELENS_PUBLIC_DATA"]) / "planbench"
    templates = yaml.safe_load((data / "blocksworld.yaml").read_text())
    names = templates["encoded_objects"]
    wording = {
        part: {name: [text.format("{1}", "{2}")] for name, text in templates[part].items()}
        for part in ("actions", "predicates")
    }
    (cli.folder / "world").mkdir()
    (cli.folder / "world/domain.pddl").write_text((data / "domain.pddl").read_text())
    (cli.folder / "world/wording.json").write_text(json.dumps(wording | {"objects": names}))
    instances = json.loads((data / "task_7_gpt-4.json").read_text())["instances"]
    lines = []
    for instance in instances:
        statement = instance["query"].rsplit("[STATEMENT]", 1)[1]
        plan = re.search(r"\[ACTION SEQUENCE\](.*)\[ACTION SEQUENCE END\]", statement, re.S)[1]
        texts = [statement.strip().split("\n")[0], *plan.strip().split("\n")]
        lines.append(json.dumps({"steps": [{"text": text} for text in texts]}))
    (cli.folder / "plans.jsonl").write_text("\n".join(lines))

    ours = [one["steps"][-1]["states"]["gold"] for one in cli.json_lines("convert", "plans.jsonl", "--world", "world")]
    theirs = [
        sorted(fact_of(atom.split("_")[0], [names[one] for one in atom.split("_")[1:]]) for atom in atoms)
        for atoms in (instance["ground_truth_plan"] for instance in instances)
    ]
    assert len(ours) == 500 and ours == theirs
