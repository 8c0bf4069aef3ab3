#include "formats/games/console_text.h"

#include "support/json.h"
#include "worlds/textworld/facts.h"

#include <algorithm>

namespace statelens {
namespace {

constexpr std::string_view actionsLabel = "Available actions:";

constexpr Doubt lineAfterEnding{"unread_lines", "lines after a game's ending are not read",
                                "Remove them, or the line of stars if it is no ending."};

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

bool isAside(std::string_view line) {
    return line.starts_with('(') && line.ends_with(')');
}

bool isNoise(std::string_view line) {
    const bool hasLetters =
        std::ranges::any_of(line, [](unsigned char letter) { return std::isalnum(letter) || letter > 127; });
    return !hasLetters || line.starts_with("Your score has just gone");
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

Step responseOf(std::span<const std::string_view> lines, Asides asides) {
    const auto listing = std::ranges::find_if(lines, [](auto line) { return trim(line).starts_with(actionsLabel); });
    return {.text = cleanResponse({lines.begin(), listing}, asides),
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
    return line.starts_with('>') && !isNoise(trim(line.substr(1))) && !isAside(trim(line.substr(1)));
}

bool isEnding(std::string_view line) {
    line = trim(line);
    return line.starts_with("***") && line.ends_with("***") && line.find_first_not_of("* ") != std::string_view::npos;
}

bool isTextWorldMark(std::string_view line) {
    return isRoomHeader(line) || trim(line).starts_with(actionsLabel);
}

bool isAftermath(std::string_view line) {
    line = withoutStatus(line);
    const auto startsLine = [&](std::string_view start) { return line.starts_with(start); };
    constexpr std::array<std::string_view, 6> starts{
        "You scored ", "In that game you scored ", "Done after ", "last command?", "command?", actionsLabel};
    return isNoise(line) || (contains(line, "RESTART") && !line.starts_with('>')) ||
           std::ranges::any_of(starts, startsLine);
}

void noteLinesAfterEnding(const SourceFile& file, std::span<const Line> lines, Reading& reading) {
    for (const Line& line : lines) {
        if (!isAftermath(line.text)) {
            reading.note(lineAfterEnding, file, line.number, line.text);
        }
    }
}

std::string cleanResponse(std::span<const std::string_view> lines, Asides asides) {
    std::string text;
    std::string dropped;
    for (const std::string_view printed : std::span(lines.begin(), std::ranges::find_if(lines, isEnding))) {
        const std::string_view line = withoutStatus(printed);
        const bool isSentence = line.ends_with(".)") || line.ends_with("!)") || line.ends_with("?)");
        if (!isNoise(line)) {
            const bool isKept = !isAside(line) || (asides == Asides::KeepSentences && (isSentence || !text.empty()));
            (isKept ? text : dropped).append(line).append(" ");
        }
    }
    return simplified(text.empty() && asides == Asides::KeepSentences ? dropped : text);
}

ConsoleGame takeGame(std::span<const Line>& lines, Asides asides) {
    bool hasEnded = false;
    const std::vector<std::string_view> opening = takePrinted(lines, hasEnded);
    auto room = std::ranges::find_if(opening, isRoomHeader);
    room = room == opening.end() ? opening.begin() : room;
    ConsoleGame game{cleanResponse({opening.begin(), room}, asides), {responseOf({room, opening.end()}, asides)}};
    while (!hasEnded && !lines.empty()) {
        game.steps.push_back({"> " + simplified(withoutStatus(lines.front().text).substr(1))});
        lines = lines.subspan(1);
        game.steps.push_back(responseOf(takePrinted(lines, hasEnded), asides));
    }
    return game;
}

Transcript transcriptOf(std::string id, ConsoleGame game) {
    return {.id = std::move(id),
            .domain = textworld::domainName,
            .steps = std::move(game.steps),
            .otherFields = game.goal.empty() ? "" : Json{{"goal", game.goal}}.dump()};
}

} // namespace statelens
