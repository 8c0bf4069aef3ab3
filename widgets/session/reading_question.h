#pragma once

#include "formats/table.h"

#include <QString>

namespace statelens {

/// What the user is shown in order to say how a file is to be read.
struct ReadingQuestion {
    QString path;
    ReadOptions options;                 ///< that were tried
    std::string reason;                  ///< the error or the doubts; empty if the user has asked
    bool isDoubt = false;                ///< the file can be read with those options
    std::optional<TablePreview> preview; ///< where there are columns or keys to map
};

struct ImportOutcome {
    std::optional<ReadingQuestion> question;
    std::vector<std::string> problems; ///< the records that cannot be read
};

/// The roles that the user has given to columns before, by the whole header that those stood in.
using ColumnMappings = std::map<std::vector<std::string>, std::map<std::string, std::string>>;

/// Nothing where the user has to choose first, which the outcome then says. It can be called on any thread.
std::optional<Corpus> readOrAsk(ReadingQuestion question, bool asksIfDoubtful, const ColumnMappings& known,
                                ImportOutcome& outcome, const Task& task);

} // namespace statelens
