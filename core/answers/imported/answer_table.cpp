#include "answers/imported/answer_table.h"

#include "answers/answer_lines.h"
#include "answers/fact_probabilities.h"
#include "support/numbers.h"

#include <algorithm>
#include <set>

namespace statelens {
namespace {

const std::vector<std::string> answerRoles{"transcript", "step",     "entity", "attribute",  "value",
                                           "state",      "sentence", "text",   "probability"};

/// The transcripts' own table often has other headers than the answers, so their mapping counts only where it fits.
TableLayout answerLayoutOf(const SourceFile& file, const ReadOptions& options, Warnings& warnings) {
    std::optional<TableLayout> layout = findTableLayout(file, options.columns, answerRoles);
    const std::optional<TableLayout> unmapped = findTableLayout(file, {}, answerRoles);
    if (!layout) {
        throw FileError(
            file.path,
            "holds neither predict's lines nor a table with the columns transcript, step, entity, attribute and value");
    }
    if (unmapped && (unmapped->header.line == layout->header.line || layout->columns.empty())) {
        layout->columns.insert(unmapped->columns.begin(), unmapped->columns.end());
    }
    const auto has = [&](const char* role) { return layout->columns.contains(role); };
    const bool needsFacts = has("entity") || has("attribute") || has("value") || !(has("state") || has("sentence"));
    for (const std::string role : {"transcript", "step", "entity", "attribute", "value"}) {
        if (!layout->columns.contains(role) && (needsFacts || role == "transcript" || role == "step")) {
            throw UnmappedTable(file.path, layout->header.line,
                                concat("no column is called \"", role, "\"; the columns are ",
                                       join(layout->header.cells, ", ").substr(0, 300)));
        }
    }
    std::vector<std::string> unread;
    for (std::size_t column = 0; column < layout->header.cells.size(); ++column) {
        const auto isIt = [&](const auto& entry) { return entry.second == column; };
        if (std::ranges::none_of(layout->columns, isIt) && !layout->header.cells[column].empty()) {
            unread.push_back(layout->header.cells[column]);
        }
    }
    addWarning(warnings,
               {"unread_columns", unread.size(),
                concat(file.path.string(), ": these columns are not read: ", join(unread, ", ").substr(0, 300), "."),
                concat("The columns of answers are ", join(answerRoles, ", "), ".")});
    return *layout;
}

/// As in "0.85", "0,85" or "85%".
std::optional<double> probabilityIn(const std::string& cell) {
    if (cell.empty()) {
        return std::nullopt;
    }
    const std::string number(trim(replaced(replaced(cell, ",", "."), "%", "")));
    const double probability = parseReal("the probability", number) / (cell.ends_with('%') ? 100 : 1);
    if (!(probability >= 0 && probability <= 1)) {
        throw Error(concat("the probability must be from 0 to 1, not ", probability));
    }
    return probability;
}

/// Values of one entity's attribute whose probabilities add up to no more than 1 exclude each other. The likeliest
/// stays the answer, and the others become its rivals. Gives how many did.
std::size_t separateRivals(State& facts, std::map<Fact, WeighedFact>& weighed) {
    constexpr double wholeWhenRounded = 1.02;
    std::map<std::pair<std::string, std::string>, std::vector<std::pair<Fact, double>>> bySubject;
    for (const auto& [fact, weight] : weighed) {
        bySubject[{fact.entity, fact.attribute}].emplace_back(fact, weight.probability);
    }
    std::set<Fact> rivals;
    for (auto& [subject, values] : bySubject) {
        std::ranges::stable_sort(values, std::greater(), &std::pair<Fact, double>::second);
        double sum = 0;
        for (const auto& [fact, probability] : values) {
            sum += probability;
        }
        for (std::size_t index = 1; sum <= wholeWhenRounded && index < values.size(); ++index) {
            weighed[values.front().first].rivals.push_back(values[index]);
            rivals.insert(values[index].first);
        }
    }
    return std::erase_if(facts, [&](const Fact& fact) { return rivals.contains(fact); });
}

/// Gathers rows into answers. A blank transcript or step repeats the row above, as a merged cell does.
class AnswerRows {
public:
    AnswerRows(TableLayout layout, const World& world, AnswerFile& found)
        : layout_(std::move(layout)), world_(world), found_(found) {}

    void add(const Row& row) {
        requireWholeRow(row, layout_);
        const auto cell = [&](const char* role) -> const std::string& { return cellOf(row, layout_, role); };
        const std::optional<double> probability = probabilityIn(cell("probability"));
        const std::size_t place = placeOf(cell("transcript"), cell("step"), row.line);
        ImportedAnswer& answer = found_.answers[place];
        ++answer.records;
        answer.text = cell("text").empty() ? answer.text : cell("text");
        const Fact fact{cell("entity"), cell("attribute"), cell("value")};
        const bool hasStates = layout_.columns.contains("entity") || layout_.columns.contains("state");
        if (fact != Fact() || !cell("state").empty() || (hasStates && cell("sentence").empty())) {
            addState(answer.state ? *answer.state : answer.state.emplace(), fact, cell("state"));
        }
        if (probability) {
            weights_[place][fact] = {*probability};
        }
        // A table with a row for each fact repeats a step's one sentence beside them.
        const bool isRepeated = fact != Fact() && std::ranges::count(answer.sentences, cell("sentence")) > 0;
        if (!cell("sentence").empty() && !isRepeated) {
            answer.sentences.push_back(cell("sentence"));
        }
    }

    void finish() {
        constexpr std::size_t mostAlternatives = 20;
        std::size_t rivals = 0;
        for (std::size_t place = 0; place < found_.answers.size(); ++place) {
            if (std::optional<StateAnswer>& state = found_.answers[place].state) {
                rivals += separateRivals(state->written.facts, weights_[place]);
                state->entities = predictionOf(state->written.facts, weights_[place], mostAlternatives);
            }
        }
        addWarning(
            found_.warnings,
            {"rival_values", rivals,
             concat(rivals,
                    " rows give a less likely value of an attribute that has another, and are taken as alternatives."),
             "If several values hold at once, leave out the probabilities."});
    }

private:
    std::size_t placeOf(const std::string& transcript, const std::string& step, std::size_t line) {
        if ((transcript.empty() && !last_) ||
            (step.empty() && (!last_ || (!transcript.empty() && transcript != last_->first)))) {
            throw Error(transcript.empty() ? "the transcript's id is missing" : "the step's number is missing");
        }
        last_ = {transcript.empty() ? last_->first : transcript,
                 step.empty() ? last_->second : static_cast<std::size_t>(stepNumber(step))};
        const auto [place, isNew] = places_.try_emplace(*last_, found_.answers.size());
        if (isNew) {
            found_.answers.push_back({.transcript = last_->first, .step = last_->second, .line = line, .records = 0});
        }
        return place->second;
    }

    /// A row without a fact says that none holds, and one with a part of a fact is an answer that cannot be read.
    void addState(StateAnswer& state, const Fact& fact, const std::string& words) const {
        const bool isWhole = !fact.entity.empty() && !fact.attribute.empty() && !fact.value.empty();
        if (isWhole) {
            state.written.facts.push_back(fact);
            requireWithinLimit(state.written.facts.size(), maxFactsPerState, "facts in a state");
        } else if (fact != Fact()) {
            ++state.written.unparsablePhrases;
        } else if (layout_.columns.contains("state") && state.text != words) {
            // A script may put a list of facts into the cell.
            const Json listed = words.starts_with("[[\"") || words == "[]" ? parseJson(words, "the state") : Json();
            const ParsedState parsed = listed.is_array()
                                           ? stateIn({{"state", listed}}, world_, found_.matching)->written
                                           : readAnswer(world_, words, found_.matching).parsed;
            state.written.facts.insert(state.written.facts.end(), parsed.facts.begin(), parsed.facts.end());
            state.written.unparsablePhrases += parsed.unparsablePhrases;
            state.text = state.text ? concat(*state.text, "\n", words) : words;
        }
    }

    TableLayout layout_;
    const World& world_;
    AnswerFile& found_;
    std::optional<std::pair<std::string, std::size_t>> last_;
    std::map<std::pair<std::string, std::size_t>, std::size_t> places_;
    std::map<std::size_t, std::map<Fact, WeighedFact>> weights_; ///< by the answer's place
};

} // namespace

void AnswerRecords::attempt(std::size_t line, const std::function<void()>& read) {
    constexpr std::size_t mostProblems = 100;
    throwIfStopped(task_.stop);
    std::string problem;
    try {
        read();
        return;
    } catch (const FileError& failure) {
        problem = failure.what();
    } catch (const Error& failure) {
        problem = FileError(file_.path, line, failure.what()).what();
    } catch (const Json::exception& failure) {
        problem = FileError(file_.path, line, describe(failure)).what();
    }
    if (++bad_ <= mostProblems) {
        problems_.push_back(std::move(problem));
    }
}

void AnswerRecords::forEachJson(const std::function<void(const Json&, std::size_t number)>& read) {
    if (file_.isJsonLines) {
        for (const Line& line : file_.lines) {
            attempt(line.number, [&] { read(parseJson(line.text, file_.path, line.number), line.number); });
        }
        return;
    }
    const Json whole = parseJson(file_.text, file_.path);
    std::size_t number = 0;
    for (const Json& item : whole.is_array() ? whole : Json::array({whole})) {
        ++number;
        attempt(number, [&] { read(item, number); });
    }
}

Warning AnswerRecords::finish(bool skipsBad) const {
    if (bad_ > 0 && !skipsBad) {
        throw BadRecords(problems_);
    }
    return {"skipped_records", bad_,
            concat(bad_, " records of ", file_.path.string(), " cannot be read and are skipped."),
            "Mend them, and import the file again.", problems_};
}

void readAnswerTable(const SourceFile& file, const World& world, const ReadOptions& options, AnswerRecords& records,
                     AnswerFile& found) {
    const TableLayout layout = answerLayoutOf(file, options, found.warnings);
    AnswerRows rows(layout, world, found);
    forEachRow(file.text, layout.delimiter, [&](Row& row) {
        if (row.line > layout.header.line && row.cells != layout.header.cells) {
            records.attempt(row.line, [&] { rows.add(row); });
        }
        return true;
    });
    rows.finish();
}

void readAnswerRecords(const SourceFile& file, const World& world, AnswerRecords& records, AnswerFile& found) {
    TableLayout layout{.header = {.cells = answerRoles, .width = answerRoles.size()}};
    for (std::size_t column = 0; column < answerRoles.size(); ++column) {
        if (file.sample().contains(answerRoles[column])) {
            layout.columns[answerRoles[column]] = column;
        }
    }
    AnswerRows rows(layout, world, found);
    records.forEachJson([&](const Json& record, std::size_t number) {
        Row row{.line = number, .width = answerRoles.size()};
        for (const std::string& role : answerRoles) {
            const Json cell = record.value(role, Json());
            row.cells.emplace_back(trim(cell.is_null() ? std::string() : plainText(cell)));
        }
        rows.add(row);
    });
    rows.finish();
}

} // namespace statelens
