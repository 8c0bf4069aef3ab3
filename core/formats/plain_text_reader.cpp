#include "formats/games/console_text.h"
#include "formats/readers.h"

#include <algorithm>

namespace statelens {
namespace {

constexpr const char* confirmText = "If each line is a step as it stands, confirm it with --read-as text.";
constexpr Doubt recordLine{"doubtful_format", "lines look like records, such as moves or code, and not like sentences",
                           confirmText};
constexpr Doubt markupLine{"doubtful_format", "lines look like markup, which stays in their steps", confirmText};
constexpr Doubt numberedLine{"doubtful_format", "lines are numbered, and the numbers stay in their steps",
                             "Read numbered stories with --read-as babi, or confirm it with --read-as text."};
constexpr Doubt promptLine{"doubtful_format", "lines start with \">\", and are taken for quotations in a story",
                           "Read a game with --read-as game-log, or confirm it with --read-as text."};

/// Letters alone, apart from the punctuation around and within a word.
bool isPlainWord(std::string_view word) {
    // Other scripts have no spaces between their words, and no code is written in them.
    if (std::ranges::any_of(word, [](unsigned char letter) { return letter > 127; })) {
        return true;
    }
    const std::size_t first = word.find_first_not_of("\"'([*");
    const std::size_t last = word.find_last_not_of("\"')]*.,;:!?");
    return first <= last && last != std::string_view::npos &&
           std::ranges::all_of(word.substr(first, last + 1 - first), [](unsigned char letter) {
               return std::isalpha(letter) != 0 || letter == '\'' || letter == '-';
           });
}

bool looksLikeRecord(std::string_view line) {
    constexpr std::size_t longestWord = 25;
    std::size_t plain = 0;
    std::size_t odd = 0;
    const std::vector<std::string> words = wordsOf(line);
    for (const std::string& word : words) {
        if (isPlainWord(word)) {
            ++plain;
        } else if (word.find_first_not_of("0123456789.,;:%") != std::string::npos) {
            odd += word.size() > longestWord && !contains(word, "://") ? words.size() : 1;
        }
    }
    const bool isExpression = line.starts_with('(') && line.ends_with(')') && !contains(line, ".");
    return isExpression || contains(line, "\t") || plain == 0 || 2 * odd >= words.size();
}

bool looksLikeMarkup(std::string_view line) {
    return contains(line, "</") || contains(line, "<br") || contains(line, " --> ") || line.starts_with("```") ||
           line.starts_with("# ") || line.starts_with("## ") || line.starts_with('\\') ||
           (line.starts_with('|') && line.ends_with('|')) || (line.starts_with("- ") && contains(line, ": "));
}

bool isNumberedLine(std::string_view line) {
    const std::size_t end = line.find_first_not_of("0123456789");
    return end > 0 && end != std::string_view::npos && contains(" .):", line.substr(end, 1));
}

/// Any file passes for plain text, so this says where it looks like something else.
void noteOtherLooks(const SourceFile& file, Reading& reading) {
    struct Look {
        bool (*fits)(std::string_view line);
        const Doubt* doubt;
        bool needsMostLines;
    };
    constexpr std::array<Look, 4> looks{{{looksLikeMarkup, &markupLine, false},
                                         {isTypedLine, &promptLine, false},
                                         {looksLikeRecord, &recordLine, true},
                                         {isNumberedLine, &numberedLine, true}}};
    for (const Look& look : looks) {
        std::vector<Line> fitting;
        std::ranges::copy_if(file.lines, std::back_inserter(fitting),
                             [&](const Line& line) { return look.fits(trim(line.text)); });
        if (!fitting.empty() && (!look.needsMostLines || 2 * fitting.size() > file.lines.size())) {
            for (const Line& line : fitting) {
                reading.note(*look.doubt, file, line.number, line.text);
            }
            return;
        }
    }
}

std::string readPlainText(const SourceFile& file, Reading& reading) {
    if (reading.options().format.empty()) {
        noteOtherLooks(file, reading);
    }
    std::size_t count = 0;
    for (auto first = file.lines.begin(); first != file.lines.end();) {
        Transcript transcript{.id = concat(file.name.stem().string(), "-", ++count)};
        const std::size_t start = first->number;
        for (; first != file.lines.end() && first->number == start + transcript.steps.size(); ++first) {
            transcript.steps.push_back({std::string(trim(first->text))});
        }
        reading.attempt(file.path, start, [&] { reading.add(std::move(transcript)); });
    }
    if (count == file.lines.size() && count > 1) {
        reading.warn(file.path, {"single_steps", count,
                                 "every transcript has one step, since a blank line starts a new transcript.",
                                 "Remove the blank lines within a transcript."});
    }
    return "text";
}

} // namespace

Reader plainTextReader() {
    return {.name = "text",
            .recognises = [](const SourceFile& file, const ReadOptions&) { return !file.isJson(); },
            .read = readPlainText};
}

} // namespace statelens
