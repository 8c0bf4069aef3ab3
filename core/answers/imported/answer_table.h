#pragma once

#include "answers/imported/answer_file.h"
#include "formats/table/table_layout.h"

namespace statelens {

/// Collects the records of a file of answers that cannot be read. The arguments must outlive it.
class AnswerRecords {
public:
    AnswerRecords(const SourceFile& file, const Task& task) : file_(file), task_(task) {}

    /// An Error or a JSON exception from `read` makes the record a bad one.
    void attempt(std::size_t line, const std::function<void()>& read);
    /// Attempts each line of JSON Lines, each item of a list, or the one object.
    void forEachJson(const std::function<void(const Json&, std::size_t number)>& read);
    /// Throws BadRecords if there are any, unless they may be skipped. Then it counts them.
    Warning finish(bool skipsBad) const;

private:
    const SourceFile& file_;
    const Task& task_;
    std::vector<std::string> problems_; ///< the first of them
    std::size_t bad_ = 0;
};

/// A row is one fact, one sentence or a state in words. It reads by `found.matching`.
void readAnswerTable(const SourceFile& file, const World& world, const ReadOptions& options, AnswerRecords& records,
                     AnswerFile& found);

/// The same for JSON records whose keys are the columns, as a data frame writes them.
void readAnswerRecords(const SourceFile& file, const World& world, AnswerRecords& records, AnswerFile& found);

} // namespace statelens
