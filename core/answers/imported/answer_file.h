#pragma once

#include "answers/matching.h"
#include "formats/formats.h"

namespace statelens {

/// What a file says of one step, as the file numbers it.
struct ImportedAnswer {
    std::string transcript;
    std::size_t step = 0;
    std::optional<StateAnswer> state;
    std::vector<std::string> sentences;
    bool isCut = false;   ///< the model did not see all of the context
    std::string text;     ///< of the step, if the file repeats it
    std::size_t line = 0; ///< the first of the file that is about it
    std::size_t records = 1;
};

struct AnswerFile {
    std::vector<ImportedAnswer> answers; ///< one for each step
    Matching matching = Matching::Exact;
    bool isFromPredict = false; ///< so its steps count from 0
    Warnings warnings;
};

/// Reads `predict`'s lines or a table. Without a `chosen` matching, lines keep their own and a table is loose. Facts
/// are made canonical, and one that the domain cannot have counts as unreadable. Bad records are a BadRecords error,
/// unless the options say to skip them.
AnswerFile readAnswerFile(const std::filesystem::path& file, const World& world, std::optional<Matching> chosen,
                          const ReadOptions& options, const Task& task);

} // namespace statelens
