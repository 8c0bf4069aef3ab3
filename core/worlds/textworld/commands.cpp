#include "worlds/textworld/commands.h"

#include "support/strings.h"

#include <algorithm>
#include <array>
#include <span>

namespace statelens::textworld {
namespace {

constexpr std::size_t mostWords = 24;

using Words = std::span<const std::string>;

struct Form {
    Verb verb;
    std::string_view pattern; ///< X and Y stand for nouns
};

constexpr std::array<Form, 48> forms{{
    {Verb::Look, "look"},
    {Verb::Look, "l"},
    {Verb::Look, "look around"},
    {Verb::Inventory, "inventory"},
    {Verb::Inventory, "inv"},
    {Verb::Inventory, "i"},
    {Verb::Inventory, "take inventory"},
    {Verb::Wait, "wait"},
    {Verb::Wait, "z"},
    {Verb::Examine, "examine X"},
    {Verb::Examine, "x X"},
    {Verb::Examine, "look at X"},
    {Verb::Examine, "l at X"},
    {Verb::Examine, "look in X"},
    {Verb::Examine, "inspect X"},
    {Verb::Examine, "read X"},
    {Verb::Examine, "check X"},
    {Verb::Take, "take X from Y"},
    {Verb::Take, "get X from Y"},
    {Verb::Take, "remove X from Y"},
    {Verb::Take, "take X off Y"},
    {Verb::Take, "take X out of Y"},
    {Verb::Take, "take X"},
    {Verb::Take, "get X"},
    {Verb::Take, "grab X"},
    {Verb::Take, "pick up X"},
    {Verb::Take, "pick X up"},
    {Verb::Drop, "drop X"},
    {Verb::Drop, "put down X"},
    {Verb::Drop, "put X down"},
    {Verb::Put, "put X on Y"},
    {Verb::Put, "put X onto Y"},
    {Verb::Put, "place X on Y"},
    {Verb::Insert, "insert X into Y"},
    {Verb::Insert, "insert X in Y"},
    {Verb::Insert, "put X into Y"},
    {Verb::Insert, "put X in Y"},
    {Verb::Insert, "put X inside Y"},
    {Verb::Insert, "place X in Y"},
    {Verb::Open, "open X"},
    {Verb::Close, "close X"},
    {Verb::Close, "shut X"},
    {Verb::Lock, "lock X with Y"},
    {Verb::Lock, "lock X"},
    {Verb::Unlock, "unlock X with Y"},
    {Verb::Unlock, "open X with Y"},
    {Verb::Unlock, "unlock X"},
    {Verb::Eat, "eat X"},
}};

std::vector<std::string> plainWords(std::string_view text) {
    std::vector<std::string> words = wordsOf(asciiLower(text));
    std::erase_if(words, [](const std::string& word) { return word == "the" || word == "a" || word == "an"; });
    return words;
}

void match(Words words, std::span<const std::string_view> pattern, Command command, std::vector<Command>& readings) {
    if (pattern.empty() || words.empty()) {
        if (pattern.empty() && words.empty()) {
            readings.push_back(std::move(command));
        }
    } else if (pattern.front() == "X" || pattern.front() == "Y") {
        for (std::size_t length = 1; length <= words.size(); ++length) {
            (pattern.front() == "X" ? command.object : command.other) =
                join({words.begin(), words.begin() + static_cast<std::ptrdiff_t>(length)}, " ");
            match(words.subspan(length), pattern.subspan(1), command, readings);
        }
    } else if (pattern.front() == words.front()) {
        match(words.subspan(1), pattern.subspan(1), std::move(command), readings);
    }
}

std::optional<Command> asMove(Words words) {
    constexpr std::array<std::string_view, 6> verbs{"go", "walk", "move", "run", "head", "to"};
    while (words.size() > 1 && std::ranges::count(verbs, words.front()) > 0) {
        words = words.subspan(1);
    }
    for (const std::string way : {"north", "east", "south", "west", "up", "down"}) {
        if (words.size() == 1 && (words.front() == way || words.front() == way.substr(0, 1))) {
            return Command{Verb::Go, way};
        }
    }
    return std::nullopt;
}

/// The pieces between these words, without empty ones.
std::vector<std::string> piecesBetween(std::string_view text, std::initializer_list<std::string_view> separators) {
    std::vector<std::string> pieces(1);
    for (const std::string& word : wordsOf(text)) {
        if (std::ranges::count(separators, word) > 0) {
            pieces.emplace_back();
        } else {
            pieces.back().append(pieces.back().empty() ? "" : " ").append(word);
        }
    }
    std::erase(pieces, "");
    return pieces;
}

/// "take mug and key" is a command for each thing. The engine takes several things only with verbs that move them.
std::vector<std::string> commandsForEachThing(const std::string& clause) {
    const std::vector<Command> readings = parseCommand(clause);
    if (readings.empty() || readings.front().verb < Verb::Take || readings.front().verb > Verb::Insert) {
        return {clause};
    }
    Command command = readings.front();
    const std::vector<std::string> things = piecesBetween(command.object, {",", "and"});
    if (things.size() < 2) {
        return {clause};
    }
    std::vector<std::string> commands;
    for (const std::string& thing : things) {
        command.object = thing;
        commands.push_back(textOf(command));
    }
    return commands;
}

} // namespace

std::vector<std::string> commandsInLine(std::string_view line) {
    constexpr std::size_t longestLine = 400;
    const std::string spaced = replaced(replaced(replaced(asciiLower(line), ">", " "), ".", " . "), ",", " , ");
    std::vector<std::string> clauses;
    for (const std::string& sentence : piecesBetween(spaced, {".", "then"})) {
        const std::size_t first = clauses.size();
        for (const std::string& piece : piecesBetween(sentence, {",", "and"})) {
            // After a comma or "and" comes another command, or else one more thing.
            if (clauses.size() == first || !parseCommand(piece).empty()) {
                clauses.push_back(piece);
            } else {
                clauses.back() += " and " + piece;
            }
        }
    }
    std::vector<std::string> commands;
    for (const std::string& clause : clauses) {
        std::ranges::move(commandsForEachThing(clause), std::back_inserter(commands));
    }
    return commands.size() < 2 || line.size() > longestLine ? std::vector{std::string(line)} : commands;
}

std::vector<Command> parseCommand(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of("> \t")));
    text = text.substr(0, text.find_last_not_of(".! \t\r\n") + 1);
    const std::vector<std::string> words = plainWords(text);
    std::vector<Command> readings;
    if (words.empty() || words.size() > mostWords) {
        return readings;
    }
    if (const auto move = asMove(words)) {
        return {*move};
    }
    for (const Form& form : forms) {
        if (form.pattern.starts_with(words.front())) {
            match(words, split(form.pattern, " "), {form.verb}, readings);
        }
    }
    return readings;
}

std::string textOf(const Command& command) {
    constexpr std::array<std::array<std::string_view, 2>, 14> wordings{{{"look"},
                                                                        {"inventory"},
                                                                        {"wait"},
                                                                        {"go"},
                                                                        {"examine"},
                                                                        {"take", " from "},
                                                                        {"drop"},
                                                                        {"put", " on "},
                                                                        {"insert", " into "},
                                                                        {"open"},
                                                                        {"close"},
                                                                        {"lock", " with "},
                                                                        {"unlock", " with "},
                                                                        {"eat"}}};
    const auto& [verb, preposition] = wordings.at(static_cast<std::size_t>(command.verb));
    std::string text(verb);
    text.append(command.object.empty() ? "" : " ").append(command.object);
    return text.append(command.other.empty() ? "" : preposition).append(command.other);
}

std::string asNoun(std::string_view name) {
    return join(plainWords(name), " ");
}

bool canMean(const std::string& noun, std::string_view name) {
    const std::vector<std::string> named = plainWords(name);
    return std::ranges::all_of(wordsOf(noun), [&](const auto& word) { return std::ranges::count(named, word) > 0; });
}

} // namespace statelens::textworld
