#include "formats/readers.h"

#include <algorithm>
#include <charconv>

namespace statelens {
namespace {

constexpr Doubt unusedQuestion{"unread_questions", "questions give no state",
                               "Only the answer to \"Where is X?\" is taken for one."};
constexpr Doubt misnumberedLine{"step_gaps", "lines do not have the next number", "Check that no line is missing."};

struct BabiLine {
    std::size_t number = 0;
    std::string_view text;
    std::string_view answer; ///< empty for a sentence
};

/// Nothing if the line has no number. An editor may have turned the tabs after a question into spaces.
std::optional<BabiLine> babiLineOf(std::string_view text) {
    text = trim(text);
    BabiLine line;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), line.number);
    text.remove_prefix(end - text.data());
    if (failure != std::errc() || !(text.starts_with(' ') || text.starts_with('\t'))) {
        return std::nullopt;
    }
    line.text = trim(text);
    if (const std::vector<std::string_view> fields = split(line.text, "\t"); fields.size() > 1) {
        line.text = trim(fields[0]);
        line.answer = trim(fields[1]);
    } else if (const std::size_t mark = line.text.find("? ");
               mark != std::string_view::npos && line.text.back() >= '0' && line.text.back() <= '9') {
        const std::string_view rest = line.text.substr(mark + 1);
        line.answer = trim(rest.substr(0, rest.find_last_not_of("0123456789 ") + 1));
        line.text = line.text.substr(0, mark + 1);
    }
    return line;
}

/// Other questions are about the past, a belief or an inference, and none of those is the state after a sentence.
std::optional<Fact> factAskedBy(const BabiLine& question) {
    std::vector<std::string> words = wordsOf(replaced(question.text, "?", ""));
    if (words.size() < 3 || asciiLower(words[0]) != "where" || words[1] != "is" || question.answer.empty()) {
        return std::nullopt;
    }
    words.erase(words.begin(), words.begin() + (words[2] == "the" ? 3 : 2));
    if (!words.empty() && (words.back() == "really" || words.back() == "now")) {
        words.pop_back();
    }
    const auto isQualifier = [](const std::string& word) {
        return word == "before" || word == "after" || word == "at" || word == "going" || word == "according" ||
               word.starts_with("think") || word.starts_with("believ") || word.starts_with("look");
    };
    if (words.empty() || std::ranges::any_of(words, isQualifier)) {
        return std::nullopt;
    }
    return Fact{join(words, " "), "location", std::string(question.answer)};
}

/// False if the answer is no state, or contradicts an earlier one.
bool takeAnswer(const BabiLine& question, Transcript& story) {
    const std::optional<Fact> fact = factAskedBy(question);
    if (!fact || story.steps.empty()) {
        return false;
    }
    SharedState& shared = story.steps.back().states[goldLayer];
    if (const auto known = std::ranges::find(*shared, fact->entity, &Fact::entity); known != (*shared).end()) {
        return *known == *fact;
    }
    State state = *shared;
    state.push_back(*fact);
    requireWithinLimit(state.size(), maxFactsPerState, "facts in a state");
    shared = std::move(state);
    return true;
}

bool recognisesBabi(const SourceFile& file, const ReadOptions& /*options*/) {
    // The first question of some tasks comes after hundreds of sentences.
    const std::span<const Line> lines = file.firstLines(1000);
    std::size_t counted = 0;
    std::size_t last = 0;
    bool hasQuestion = false;
    for (const Line& line : lines) {
        if (const std::optional<BabiLine> parsed = babiLineOf(line.text)) {
            counted += parsed->number == last + 1 || parsed->number == 1 ? 1 : 0;
            last = parsed->number;
            hasQuestion = hasQuestion || (parsed->text.ends_with('?') && !parsed->answer.empty());
        }
    }
    // A table can number its rows too, but it has a header, and tabs in every row.
    const bool isTable = contains(lines.front().text, "\t");
    return !file.isJson() && hasQuestion && !isTable && 2 * counted > lines.size();
}

std::string readBabi(const SourceFile& file, Reading& reading) {
    std::vector<std::pair<Transcript, std::size_t>> stories; // each with its first line
    std::size_t last = 0;
    reading.forEachLine(file, [&](const Line& line) {
        const std::optional<BabiLine> parsed = babiLineOf(line.text);
        if (!parsed) {
            throw Error("a line of bAbI starts with its number and a space");
        }
        if (parsed->number != last + 1 && parsed->number != 1) {
            reading.note(misnumberedLine, file, line.number, line.text);
        }
        if (stories.empty() || parsed->number == 1 || parsed->number < last) {
            stories.emplace_back(Transcript{.id = concat(file.name.stem().string(), "-", stories.size() + 1)},
                                 line.number);
        }
        last = parsed->number;
        Transcript& story = stories.back().first;
        if (parsed->answer.empty() && !parsed->text.ends_with('?')) {
            story.steps.push_back({std::string(parsed->text)});
        } else if (!takeAnswer(*parsed, story)) {
            reading.note(unusedQuestion, file, line.number, parsed->text);
        }
    });
    for (auto& story : stories) {
        reading.attempt(file, story.second, [&] { reading.add(std::move(story.first)); });
    }
    return "babi";
}

} // namespace

Reader babiReader() {
    return {
        .name = "babi", .recognises = recognisesBabi, .read = readBabi, .isPublished = true, .since = Edition::Third};
}

} // namespace statelens
