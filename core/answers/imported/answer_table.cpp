#include "answers/imported/answer_table.h"

#include "answers/fact_probabilities.h"
#include "support/numbers.h"

#include <algorithm>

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

/// Gathers rows into answers. A blank transcript or step repeats the row above, as a merged cell does.
class AnswerRows {
public:
    AnswerRows(TableLayout layout, const World& world, AnswerFile& found)
        : layout_(std::move(layout)), world_(world), found_(found) {}

    void add(const Row& row) {
        requireWholeRow(row, layout_);
        const auto cell = [&](const char* role) -> const std::string& { return cellOf(row, layout_, role); };
        const std::optional<double> probability =
            cell("probability").empty()
                ? std::nullopt
                : std::optional(parseReal("the probability", replaced(cell("probability"), ",", ".")));
        if (probability && !(*probability >= 0 && *probability <= 1)) {
            throw Error(concat("the probability must be from 0 to 1, not ", *probability));
        }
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
        for (std::size_t place = 0; place < found_.answers.size(); ++place) {
            if (std::optional<StateAnswer>& state = found_.answers[place].state) {
                state->entities = predictionOf(state->written.facts, weights_[place], 1);
            }
        }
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
            const ParsedState parsed = readAnswer(world_, words, found_.matching).parsed;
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

} // namespace statelens
