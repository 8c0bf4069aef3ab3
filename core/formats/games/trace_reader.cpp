#include "formats/files/file_store.h"
#include "formats/games/console_text.h"
#include "formats/readers.h"
#include "worlds/textworld/beliefs.h"
#include "worlds/textworld/scene.h"

#include <algorithm>

namespace statelens {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view statesSuffix = "_states";

constexpr std::array<std::array<const char*, 2>, 5> beliefLayers{{{"belief_facts", "belief"},
                                                                  {"curr_state_belief_facts", "current"},
                                                                  {"full_belief_facts", "full-belief"},
                                                                  {"added_belief_facts", "added-belief"},
                                                                  {"curr_room_belief_facts", "room-belief"}}};

struct TracePaths {
    fs::path text;
    fs::path states;
};

TracePaths pathsOf(const fs::path& either) {
    std::string name = either.stem().string();
    name = name.ends_with(statesSuffix) ? name.substr(0, name.rfind(statesSuffix)) : name;
    const std::string extension = either.extension().string();
    return {either.parent_path() / (name + extension), either.parent_path() / concat(name, statesSuffix, extension)};
}

State factsOf(const Document& list, std::set<Fact>& background) {
    State facts;
    for (const Document& proposition : list) {
        if (proposition.is_string()) {
            std::string sentence(trim(proposition.get_ref<const std::string&>()));
            sentence = sentence.substr(0, sentence.find_last_not_of('.') + 1);
            sentence = sentence.starts_with("the ") ? "T" + sentence.substr(1) : sentence;
            facts.push_back(textworld::parsePhrase(sentence).value_or(Fact{"world", "fact", sentence}));
            continue;
        }
        std::vector<std::string> names;
        for (const Document& argument : proposition.at("arguments")) {
            if (const std::string& name = names.emplace_back(argument.at("name")); name != "P" && name != "I") {
                background.insert(textworld::typeFact(name, argument.value("type", "")));
            }
        }
        State doorway;
        textworld::addDoorway(doorway, proposition.at("name"), names);
        background.insert(doorway.begin(), doorway.end());
        if (auto fact = textworld::factOf(proposition.at("name"), std::move(names))) {
            facts.push_back(std::move(*fact));
        }
    }
    return asSortedSet(std::move(facts));
}

/// Each is stored with the game's response on a second line.
std::vector<std::string> commandsOf(const Document& line, const char* key) {
    std::vector<std::string> commands;
    for (const Document& action : line.value(key, Document::array())) {
        commands.push_back("> " + simplified(split(action.get_ref<const std::string&>(), "\n").front()));
    }
    return commands;
}

void annotate(Step& step, const Step* previous, const Document& line, std::set<Fact>& background) {
    const auto set = [&](const std::string& layer, State facts) {
        const State* before = previous != nullptr ? previous->state(layer) : nullptr;
        step.states[layer] = before != nullptr && *before == facts ? previous->states.at(layer) : std::move(facts);
    };
    if (line.contains("full_facts")) {
        State facts = factsOf(line["full_facts"], background);
        set(textworld::fullLayer, textworld::withExits(std::move(facts), {background.begin(), background.end()}));
    }
    for (const auto& [key, layer] : beliefLayers) {
        if (line.contains(key)) {
            set(layer, factsOf(line[key].is_array() ? line[key] : line[key].at("true"), background));
        }
    }
    step.valid = commandsOf(line, "valid_actions");
    step.invalid = commandsOf(line, "invalid_actions");
}

/// The goal is the first line even where no room header follows it.
ConsoleGame gameOf(const SourceFile& text, Reading& reading) {
    const bool hasGoal =
        text.lines.size() > 1 && !trim(text.lines[0].text).starts_with("-=") && !isTypedLine(text.lines[1].text);
    std::span<const Line> lines = std::span(text.lines).subspan(hasGoal ? 1 : 0);
    ConsoleGame game = takeGame(lines, Asides::DropAll);
    noteLinesAfterEnding(text, lines, reading);
    game.goal = hasGoal ? simplified(concat(text.lines[0].text, " ", game.goal)) : "";
    return game;
}

bool recognisesTrace(const SourceFile& file, const ReadOptions& /*options*/) {
    if (file.isJson()) {
        const auto hasKey = [&](const auto& layer) { return file.json.contains(layer[0]); };
        return file.json.contains("full_facts") || std::ranges::any_of(beliefLayers, hasKey) ||
               (file.name.filename().string().ends_with("_states.txt") && !file.json.contains("steps"));
    }
    return file.name.extension() == ".txt" && file.store->exists(pathsOf(file.name).states);
}

std::string readTrace(const SourceFile& file, Reading& reading) {
    const TracePaths paths = pathsOf(file.name);
    reading.claim(paths.text);
    reading.claim(paths.states);
    if (!file.store->exists(paths.text) || !file.store->exists(paths.states)) {
        throw FileError(file.path, "a trace's states belong in NAME_states.txt, beside its text in NAME.txt");
    }
    Transcript transcript = transcriptOf(paths.text.stem().string(), gameOf(file.store->open(paths.text), reading));
    // Each folder numbers its games from the start.
    transcript.group = concat(fs::absolute(paths.text).lexically_normal().parent_path().filename().string(), "/",
                              split(transcript.id, "_").front());
    const SourceFile states = file.store->open(paths.states);
    const std::size_t turns = (transcript.steps.size() + 1) / 2;
    std::set<Fact> background;
    for (std::size_t turn = 0; turn < std::min(turns, states.lines.size()); ++turn) {
        const Line& line = states.lines[turn];
        reading.attempt(states.path, line.number, [&] {
            annotate(transcript.steps[2 * turn], turn > 0 ? &transcript.steps[2 * turn - 2] : nullptr,
                     parseDocument(line.text, states.path, line.number), background);
        });
    }
    if (states.lines.size() != turns) {
        reading.warn(states.path,
                     {"unmatched_states", 1,
                      concat("has ", states.lines.size(), " states for an opening and ", turns - 1, " commands."),
                      "Give one state for the opening and one for each command."});
    }
    transcript.background.assign(background.begin(), background.end());
    textworld::deriveLayers(transcript);
    reading.attempt(paths.text, "", [&] { reading.add(std::move(transcript)); });
    return "textworld-traces";
}

} // namespace

Reader traceReader() {
    return {.name = "textworld-traces",
            .recognises = recognisesTrace,
            .read = readTrace,
            .isPublished = true,
            .readsJson = true};
}

} // namespace statelens
