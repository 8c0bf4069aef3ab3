#include "formats/games/console_text.h"
#include "formats/games/log_lines.h"
#include "formats/readers.h"

#include <algorithm>

namespace statelens {
namespace {

constexpr std::size_t linesToTellALog = 200;

constexpr Doubt doubtfulCommand{"doubtful_format",
                                "the file is taken for a game log, though its lines with \">\" may be quotations",
                                "Confirm it with --read-as game-log, or read a story with --read-as text."};
constexpr Doubt unansweredCommand{"empty_responses", "commands have no response, which is then an empty step",
                                  "Check that the log is whole."};

/// The answers to "Would you like to RESTART, RESTORE a saved game, QUIT or UNDO the last command?".
bool isAnswerToEnding(std::string_view line) {
    static const std::set<std::string> answers{"n", "no", "q", "quit", "restart", "y", "yes"};
    return isTypedLine(line) && answers.contains(asciiLower(trim(trim(line).substr(1))));
}

/// Passes over the score and the question after an ending, and over its answer, up to where something else begins.
void skipAftermath(std::span<const Line>& lines) {
    for (bool isAsked = false; !lines.empty(); lines = lines.subspan(1)) {
        const std::string_view line = lines.front().text;
        if (!isAftermath(line) && !(isAsked && isAnswerToEnding(line))) {
            return;
        }
        isAsked = isAsked || contains(line, "RESTART");
    }
}

/// Play can go on after an ending. What was printed after it opens a new game, or else the old one continues.
void addGames(std::span<const Line> lines, const SourceFile& file, Reading& reading, std::vector<ConsoleGame>& games) {
    games.push_back(takeGame(lines, Asides::KeepSentences));
    for (skipAftermath(lines); std::ranges::any_of(lines, isTypedLine, &Line::text); skipAftermath(lines)) {
        ConsoleGame game = takeGame(lines, Asides::KeepSentences);
        if (game.steps.front().text.empty()) {
            games.back().steps.insert(games.back().steps.end(), game.steps.begin() + 1, game.steps.end());
        } else {
            // A title between stars looks like an ending too, and leaves a game that has not begun.
            if (games.back().steps.size() == 1) {
                game.steps.front().text = simplified(games.back().steps.front().text + " " + game.steps.front().text);
                games.pop_back();
            }
            games.push_back(std::move(game));
        }
    }
    noteLinesAfterEnding(file, lines, reading);
}

std::vector<ConsoleGame> gamesOf(const SourceFile& file, Reading& reading) {
    const std::vector<Line> lines = withoutQuotedResponses(file.lines);
    std::vector<ConsoleGame> games;
    for (const std::span<const Line> episode : episodesOf(lines, file, reading)) {
        addGames(episode, file, reading, games);
    }
    if (reading.options().format.empty() && logLikenessOf(file.firstLines(linesToTellALog)) != LogLikeness::Clear) {
        const Line& first = *std::ranges::find_if(lines, isTypedLine, &Line::text);
        reading.note(doubtfulCommand, file, first.number, first.text);
    }
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const Line& line = lines[index];
        if (isTypedLine(line.text) && index + 1 < lines.size() && isTypedLine(lines[index + 1].text)) {
            reading.note(unansweredCommand, file, line.number, line.text);
        }
    }
    return games;
}

/// In the earlier editions only a new first room starts another game after an ending, and only the first has a goal.
std::vector<ConsoleGame> gamesByEarlierRules(std::span<const Line> lines) {
    std::vector<ConsoleGame> games{takeGame(lines, Asides::DropAll)};
    while (!lines.empty()) {
        if (ConsoleGame game = takeGame(lines, Asides::DropAll);
            game.steps.size() > 1 && game.steps.front().text.starts_with("-= ")) {
            games.push_back({"", std::move(game.steps)});
        }
    }
    return games;
}

bool recognisesGameLog(const SourceFile& file, const ReadOptions& options) {
    const std::span<const Line> lines = file.firstLines(linesToTellALog);
    return !file.isJson() && (keepsEarlierRules(options) ? std::ranges::any_of(lines, isTypedLine, &Line::text)
                                                         : logLikenessOf(lines) != LogLikeness::None);
}

std::string readGameLog(const SourceFile& file, Reading& reading) {
    std::vector<ConsoleGame> games =
        keepsEarlierRules(reading.options()) ? gamesByEarlierRules(file.lines) : gamesOf(file, reading);
    for (std::size_t index = 0; index < games.size(); ++index) {
        const std::string id = file.name.stem().string() + (games.size() > 1 ? concat("-", index + 1) : "");
        reading.attempt(file.path, concat("game ", index + 1),
                        [&] { reading.add(transcriptOf(id, std::move(games[index]))); });
    }
    return "game-log";
}

} // namespace

Reader gameLogReader() {
    return {.name = "game-log", .recognises = recognisesGameLog, .read = readGameLog};
}

} // namespace statelens
