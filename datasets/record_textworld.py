"""Makes Treasure Hunter games with TextWorld, plays them, and prints one JSON line for each play.

It records only what the engine says. StateLens derives everything else; docs/textworld.md gives the layout.
"""

import argparse
import json
import multiprocessing
import os
import random
import re
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from typing import Any

import textworld
import textworld.challenges
from textworld.generator import QuestGenerationError

Fact = tuple[str, ...]
Record = dict[str, Any]

VERB_WEIGHTS = {"inventory": 0.15, "look": 0.15, "go": 1.5}


def make_game(random_source: random.Random, levels: range, folder: str) -> tuple[Any, int, str]:
    _, make, _ = textworld.challenges.CHALLENGES["tw-treasure_hunter"]
    while True:
        options = textworld.GameOptions()
        options.seeds = random_source.randrange(2**31)
        options.path = os.path.join(folder, "game.z8")
        level = random_source.choice(levels)
        try:
            game = make({"level": level}, options)
        except QuestGenerationError:
            continue
        return game, level, textworld.generator.compile_game(game, options)


def facts_of(state: Any) -> set[Fact]:
    return {(fact.name, *(argument.name for argument in fact.arguments)) for fact in state["facts"]}


def turn_of(state: Any, before: set[Fact]) -> Record:
    facts = facts_of(state)
    # The interpreter ends each response with a prompt and a status line.
    text = re.sub(r"\n> {20,}.*\Z", "", state.feedback, flags=re.DOTALL)
    return {
        "text": text.strip(),
        "added": sorted(facts - before),
        "removed": sorted(before - facts),
        "admissible": sorted(state["admissible_commands"]),
    }


def explore(admissible: list[str], endings: set[str], random_source: random.Random) -> str:
    """Draws a verb and then a command, since most admissible commands only examine something."""
    commands = [text for text in admissible if re.sub(r" from .*", "", text) not in endings]
    verbs = sorted({text.split()[0] for text in commands})
    [verb] = random_source.choices(verbs, [VERB_WEIGHTS.get(verb, 1) for verb in verbs])
    return random_source.choice([text for text in commands if text.split()[0] == verb])


def play(environment: Any, game: Any, options: argparse.Namespace, random_source: random.Random) -> list[Record]:
    quest = game.quests[0]
    prizes = [event.condition.preconditions for event in (*quest.win_events, *quest.fail_events)]
    endings = {f"take {game.infos[f.arguments[0].name].name}" for facts in prizes for f in facts if f.name == "in"}
    state = environment.reset()
    turns = [turn_of(state, set())]
    turns[0]["text"] = turns[0]["text"][turns[0]["text"].index("-= ") :]
    done = False
    while not done and len(turns) <= options.commands:
        if len(turns) == 1:
            command = "inventory"  # nothing else tells the player what they carry
        elif state["policy_commands"] and random_source.random() >= options.explore:
            command = state["policy_commands"][0]
        else:
            command = explore(turns[-1]["admissible"], endings, random_source)
        before = facts_of(state)
        state, _, done = environment.step(command)
        turns.append({"command": command} | turn_of(state, before))
    return turns


def record_game(options: argparse.Namespace, number: int) -> list[Record]:
    name = f"textworld-{options.seed}-{number + 1}"
    random_source = random.Random(name)
    wanted = textworld.EnvInfos(facts=True, admissible_commands=True, policy_commands=True, objective=True)
    with tempfile.TemporaryDirectory() as folder:
        game, level, path = make_game(random_source, range(options.levels[0], options.levels[1] + 1), folder)
        environment = textworld.start(path, wanted)
        shared = {"recording": 1, "game": name, "level": level, "goal": game.objective}
        shared["types"] = {info.name: info.type for info in game.infos.values() if info.name}
        plays = range(min(options.plays, options.count - number * options.plays))
        records = [
            shared | {"id": f"{name}-{index + 1}", "turns": play(environment, game, options, random_source)}
            for index in plays
        ]
        environment.close()
    return records


def record(options: argparse.Namespace) -> Iterator[Record]:
    games = -(-options.count // options.plays)
    with multiprocessing.Pool(min(games, len(os.sched_getaffinity(0)))) as pool:
        for records in pool.imap(partial(record_game, options), range(games)):
            yield from records


def main() -> None:
    if os.environ.get("PYTHONHASHSEED") != "0":
        # TextWorld walks over sets of strings, so a seed fixes a game only if their order is fixed too.
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | {"PYTHONHASHSEED": "0"})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, required=True, help="plays in all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--plays", type=int, default=4, help="of each game")
    parser.add_argument("--levels", type=int, nargs=2, default=[11, 23], metavar=("LOWEST", "HIGHEST"))
    parser.add_argument("--commands", type=int, default=12, help="the most in a play")
    parser.add_argument("--explore", type=float, default=0.7, help="the chance of leaving the walkthrough")
    for line in record(parser.parse_args()):
        print(json.dumps(line, separators=(",", ":")), flush=True)


if __name__ == "__main__":
    main()
