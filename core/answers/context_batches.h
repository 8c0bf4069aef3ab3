#pragma once

#include "answers/answers.h"
#include "training/language_model.h"

#include <functional>

namespace statelens {

/// Contexts that were read together.
struct ContextBatch {
    Contexts contexts;
    std::size_t first = 0; ///< among all that were asked about
    std::size_t size = 0;
    std::stop_token stop;
};

/// The sources of some contexts, and how they are to be read.
struct Sources {
    std::size_t count = 0;
    std::function<TokenIds(std::size_t index)> tokensOf;
    std::string activity;
    /// If it is given, it holds the last batch, and what the next one has in common with that is not computed again.
    std::optional<Contexts>* lastRead = nullptr;
};

/// Reads as many at once as suit the device. If memory runs out, `ask` is called again for a smaller batch, so it must
/// keep nothing before it has succeeded.
void forEachBatch(const Model& model, const Sources& sources, const Task& task,
                  const std::function<void(const ContextBatch&)>& ask);

/// Joins what `ask` gives for each batch, which is a list with a result for each of its contexts.
template <typename Result, typename Ask>
std::vector<Result> askInBatches(const Model& model, const Sources& sources, const Task& task, const Ask& ask) {
    std::vector<Result> results;
    forEachBatch(model, sources, task, [&](const ContextBatch& batch) {
        for (auto& result : ask(batch)) {
            results.push_back(std::move(result));
        }
    });
    return results;
}

/// Each token of each candidate, with its probability after those before it. No candidate may be empty.
std::vector<std::vector<ScoredToken>> scoreTokens(const LanguageModel& language, const Contexts& contexts,
                                                  const CandidateSet& set, std::size_t rivals,
                                                  const DecodingOptions& options);

} // namespace statelens
