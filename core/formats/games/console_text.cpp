#include "formats/games/console_text.h"

#include "support/json.h"
#include "worlds/textworld/facts.h"

#include <algorithm>

namespace statelens {
namespace {

constexpr std::string_view actionsLabel = "Available actions:";

/// The status line reads "-= Bedroom =-0/1", and can share its line with a prompt.
std::string_view withoutStatus(std::string_view line) {
    line = trim(line);
    const auto close = line.rfind(" =-");
    const bool hasStatus = close != std::string_view::npos && close + 3 < line.size() &&
                           line.find_first_not_of("0123456789/ -", close + 3) == std::string_view::npos;
    return hasStatus ? trim(line.substr(0, line.rfind("-= ", close))) : line;
}

bool isRoomHeader(std::string_view line) {
    return withoutStatus(line).starts_with("-= ");
}

bool isEnding(std::string_view line) {
    line = trim(line);
    return line.starts_with("***") && line.ends_with("***") && line.find_first_not_of("* ") != std::string_view::npos;
}

bool isNoise(std::string_view line) {
    const bool hasLetters =
        std::ranges::any_of(line, [](unsigned char letter) { return std::isalnum(letter) || letter > 127; });
    return !hasLetters || line.starts_with("Your score has just gone") ||
           (line.starts_with('(') && line.ends_with(')'));
}

/// The strings of a printed Python list.
std::vector<std::string> commandsListed(std::string_view list) {
    std::vector<std::string> commands;
    for (auto open = list.find_first_of("'\""); open != std::string_view::npos; open = list.find_first_of("'\"")) {
        const auto close = std::min(list.find(list[open], open + 1), list.size() - 1);
        commands.push_back("> " + simplified(list.substr(open + 1, close - open - 1)));
        list.remove_prefix(close + 1);
    }
    return commands;
}

Step responseOf(std::span<const std::string_view> lines) {
    const auto listing = std::ranges::find_if(lines, [](auto line) { return trim(line).starts_with(actionsLabel); });
    return {.text = cleanResponse({lines.begin(), listing}),
            .valid = commandsListed(join({listing, lines.end()}, " "))};
}

/// Takes the lines up to the next command, or through the game's ending.
std::vector<std::string_view> takePrinted(std::span<const Line>& lines, bool& hasEnded) {
    std::vector<std::string_view> printed;
    for (; !hasEnded && !lines.empty() && !isTypedLine(lines.front().text); lines = lines.subspan(1)) {
        hasEnded = isEnding(printed.emplace_back(lines.front().text));
    }
    return printed;
}

} // namespace

bool isTypedLine(std::string_view line) {
    line = withoutStatus(line);
    return line.starts_with('>') && !isNoise(trim(line.substr(1)));
}

std::string cleanResponse(std::span<const std::string_view> lines) {
    std::string text;
    for (const std::string_view line : std::span(lines.begin(), std::ranges::find_if(lines, isEnding))) {
        if (!isNoise(withoutStatus(line))) {
            text.append(withoutStatus(line)).append(" ");
        }
    }
    return simplified(text);
}

std::vector<ConsoleGame> parseConsole(std::span<const Line> lines) {
    std::vector<ConsoleGame> games;
    while (!lines.empty()) {
        bool hasEnded = false;
        const std::vector<std::string_view> opening = takePrinted(lines, hasEnded);
        auto room = std::ranges::find_if(opening, isRoomHeader);
        room = room == opening.end() ? opening.begin() : room;
        ConsoleGame game{games.empty() ? cleanResponse({opening.begin(), room}) : "",
                         {responseOf({room, opening.end()})}};
        while (!hasEnded && !lines.empty()) {
            game.steps.push_back({"> " + simplified(withoutStatus(lines.front().text).substr(1))});
            lines = lines.subspan(1);
            game.steps.push_back(responseOf(takePrinted(lines, hasEnded)));
        }
        // After an ending, only a new first room starts another game.
        if (games.empty() || (game.steps.size() > 1 && game.steps.front().text.starts_with("-= "))) {
            games.push_back(std::move(game));
        }
    }
    return games;
}

Transcript transcriptOf(std::string id, ConsoleGame game) {
    return {.id = std::move(id),
            .domain = textworld::domainName,
            .steps = std::move(game.steps),
            .otherFields = game.goal.empty() ? "" : Json{{"goal", game.goal}}.dump()};
}

} // namespace statelens
