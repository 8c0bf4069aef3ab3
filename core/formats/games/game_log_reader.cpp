#include "formats/games/console_text.h"
#include "formats/readers.h"

#include <algorithm>

namespace statelens {
namespace {

bool recognisesGameLog(const SourceFile& file, const ReadOptions& /*options*/) {
    return !file.isJson() && std::ranges::any_of(file.firstLines(200), isTypedLine, &Line::text);
}

std::string readGameLog(const SourceFile& file, Reading& reading) {
    std::vector<ConsoleGame> games = parseConsole(file.lines);
    for (std::size_t index = 0; index < games.size(); ++index) {
        const std::string id = file.path.stem().string() + (games.size() > 1 ? concat("-", index + 1) : "");
        reading.attempt(file.path, concat("game ", index + 1),
                        [&] { reading.add(transcriptOf(id, std::move(games[index]))); });
    }
    return "game-log";
}

} // namespace

Reader gameLogReader() {
    return {recognisesGameLog, readGameLog};
}

} // namespace statelens
