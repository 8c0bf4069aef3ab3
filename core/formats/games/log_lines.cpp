#include "formats/games/log_lines.h"

#include "formats/games/console_text.h"

#include <algorithm>

namespace statelens {
namespace {

constexpr Doubt guessedBreak{"guessed_episodes",
                             "blank lines may part episodes, but do so only before the opening's first words",
                             "End each episode with a line such as *** The End ***, or give each a file."};

bool startsWithCapital(std::string_view text) {
    return !text.empty() && std::isupper(text.front(), std::locale::classic());
}

bool endsSentence(std::string_view text) {
    const std::size_t last = text.find_last_not_of("\"')*_ \t");
    return last != std::string_view::npos && contains(".!?:", text.substr(last, 1));
}

bool isWorded(std::string_view text) {
    return !text.empty() && !std::islower(text.front(), std::locale::classic()) && endsSentence(text);
}

bool startsWithGameVerb(std::string_view text) {
    static const std::set<std::string> verbs{
        "ask",  "attack", "boil",   "clean",     "climb", "close",   "cook", "cut",   "d",      "down",  "drink",
        "drop", "e",      "east",   "eat",       "enter", "examine", "exit", "feed",  "get",    "give",  "go",
        "heat", "i",      "insert", "inventory", "jump",  "kill",    "l",    "light", "listen", "lock",  "look",
        "move", "n",      "ne",     "north",     "nw",    "open",    "pick", "pull",  "push",   "put",   "read",
        "s",    "say",    "se",     "search",    "sit",   "south",   "sw",   "take",  "talk",   "throw", "turn",
        "u",    "unlock", "up",     "use",       "w",     "wait",    "wear", "west",  "x",      "z"};
    const std::vector<std::string> words = wordsOf(asciiLower(replaced(text, ".", " ")));
    return !words.empty() && verbs.contains(words.front()) && (words.front() != "i" || words.size() == 1);
}

/// Players type in one case, and without a full stop.
bool isCasuallyTyped(std::string_view text) {
    const bool hasSmallLetters = std::ranges::any_of(text, [](char letter) { return letter >= 'a' && letter <= 'z'; });
    return (!startsWithCapital(text) || !hasSmallLetters) && !isWorded(text);
}

/// The first words in lower case, without digits or marks.
std::vector<std::string> firstWordsOf(std::string_view line, std::size_t count) {
    std::string letters = asciiLower(line.substr(0, 100));
    std::ranges::replace_if(
        letters, [](char letter) { return letter > 0 && (letter < 'a' || letter > 'z'); }, ' ');
    std::vector<std::string> words = wordsOf(letters);
    words.resize(std::min(words.size(), count));
    return words;
}

/// A line such as "Your task is to: …" or "Episode 2", which an episode has once.
bool announcesEpisode(const Line& line) {
    static const std::set<std::string> marks{"episode", "goal", "instruction", "mission", "objective", "quest", "task"};
    const std::vector<std::string> words = firstWordsOf(line.text, 3);
    return std::ranges::any_of(words, [](const std::string& word) { return marks.contains(word); }) ||
           (!words.empty() && words.front() == "welcome");
}

bool followsBlankLine(std::span<const Line> lines, std::size_t index) {
    return index > 0 && lines[index].number > lines[index - 1].number + 1;
}

/// How the first episode's opening is built, by which later ones are told from responses.
class OpeningPattern {
public:
    explicit OpeningPattern(std::span<const Line> opening) {
        const auto announcement = std::ranges::find_if(opening, announcesEpisode);
        if (announcement != opening.end()) {
            words_ = firstWordsOf(announcement->text, 1);
            linesBefore_ = announcement - opening.begin();
            for (std::size_t index = 0; index <= linesBefore_; ++index) {
                paragraphsBefore_ += followsBlankLine(opening, index) ? 1 : 0;
            }
        }
    }

    /// Where an opening starts in what was printed after a command, or 0. The command keeps a line as its response.
    std::size_t startIn(std::span<const Line> printed) const {
        const auto announcement = std::ranges::find_if(
            printed, [&](const Line& line) { return announcesEpisode(line) && firstWordsOf(line.text, 1) == words_; });
        if (announcement == printed.end() || announcement == printed.begin()) {
            return 0;
        }
        const auto last = static_cast<std::size_t>(announcement - printed.begin());
        std::size_t start = 0;
        for (std::size_t index = last, paragraphs = 0; index > 0 && paragraphs <= paragraphsBefore_; --index) {
            if (followsBlankLine(printed, index)) {
                start = index;
                ++paragraphs;
            }
        }
        return start > 0 ? start : last - std::min(linesBefore_, last - 1);
    }

private:
    std::vector<std::string> words_;
    std::size_t linesBefore_ = 0;
    std::size_t paragraphsBefore_ = 0;
};

} // namespace

std::vector<Line> withoutQuotedResponses(std::span<const Line> lines) {
    std::vector<Line> plain(lines.begin(), lines.end());
    std::string_view command;
    std::string_view response; // the latest quoted line of the command's response
    for (std::size_t index = 0; index < lines.size(); ++index) {
        if (!trim(lines[index].text).starts_with('>')) {
            command = {};
        } else if (isTypedLine(lines[index].text)) {
            const std::string_view text = trim(trim(lines[index].text).substr(1));
            const bool isWrapped = !response.empty() && !endsSentence(response);
            const bool isHeading = startsWithCapital(text) && !startsWithCapital(command);
            const bool isResponse = !command.empty() && ((isWorded(text) && !isWorded(command)) ||
                                                         (!followsBlankLine(lines, index) && (isWrapped || isHeading)));
            if (isResponse) {
                response = plain[index].text = text;
            } else {
                command = text;
                response = {};
            }
        }
    }
    return plain;
}

LogLikeness logLikenessOf(std::span<const Line> lines) {
    const std::vector<Line> plain = withoutQuotedResponses(lines);
    std::size_t typed = 0;
    std::size_t withVerb = 0;
    std::size_t casual = 0; // and answered, which the lines of a quoted poem are not
    for (std::size_t index = 0; index < plain.size(); ++index) {
        if (isTypedLine(plain[index].text)) {
            const std::string_view text = trim(trim(plain[index].text).substr(1));
            const bool isAnswered = index + 1 == plain.size() || !isTypedLine(plain[index + 1].text);
            ++typed;
            withVerb += startsWithGameVerb(text) ? 1 : 0;
            casual += isCasuallyTyped(text) && isAnswered ? 1 : 0;
        }
    }
    if (typed > 0 && std::ranges::any_of(lines, isTextWorldMark, &Line::text)) {
        return LogLikeness::Clear;
    }
    if (withVerb + casual < 2 || 2 * std::max(withVerb, casual) < typed) {
        return LogLikeness::None;
    }
    return typed > 1 && withVerb > 0 ? LogLikeness::Clear : LogLikeness::Some;
}

std::vector<std::span<const Line>> episodesOf(std::span<const Line> lines, const SourceFile& file, Reading& reading) {
    std::vector<std::size_t> commands;
    // Where no blank line sets a command apart, one in a response is likelier to part episodes than paragraphs.
    bool isCompact = true;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        if (isTypedLine(lines[index].text)) {
            commands.push_back(index);
            isCompact = isCompact && !followsBlankLine(lines, index) &&
                        (index + 1 == lines.size() || !followsBlankLine(lines, index + 1));
        }
    }
    const OpeningPattern pattern(lines.first(commands.empty() ? 0 : commands.front()));
    std::vector<std::span<const Line>> episodes;
    std::size_t first = 0;
    for (std::size_t turn = 0; turn + 1 < commands.size(); ++turn) {
        const std::span<const Line> printed =
            lines.subspan(commands[turn] + 1, commands[turn + 1] - commands[turn] - 1);
        if (std::ranges::any_of(printed, isEnding, &Line::text)) {
            continue;
        }
        std::size_t start = pattern.startIn(printed);
        for (std::size_t index = 1; start == 0 && isCompact && index < printed.size(); ++index) {
            if (followsBlankLine(printed, index)) {
                reading.note(guessedBreak, file, printed[index].number, printed[index].text);
                start = firstWordsOf(printed[index].text, 2) == firstWordsOf(lines.front().text, 2) ? index : 0;
            }
        }
        if (start > 0) {
            const std::size_t next = commands[turn] + 1 + start;
            episodes.push_back(lines.subspan(first, next - first));
            first = next;
        }
    }
    episodes.push_back(lines.subspan(first));
    return episodes;
}

} // namespace statelens
