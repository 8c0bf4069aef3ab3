#include "answers/context_batches.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace statelens {
namespace {

constexpr std::size_t mostContexts = 64;
constexpr std::size_t mostSourceTokens = 4096;

/// Those of the last source that a decoder-only model has not read already in the one before it.
std::size_t tokensAddedBy(const std::vector<TokenIds>& sources) {
    const TokenIds& last = sources.back();
    return sources.size() == 1 ? last.size()
                               : last.end() - std::ranges::mismatch(last, sources[sources.size() - 2]).in1;
}

std::vector<TokenIds> nextBatch(const Model& model, const Sources& sources, std::size_t first) {
    const std::size_t end = std::min(sources.count, first + model.atOnce(mostContexts));
    std::vector<TokenIds> batch;
    std::size_t tokens = 0;
    while (first + batch.size() < end && tokens < model.atOnce(mostSourceTokens)) {
        batch.push_back(sources.tokensOf(first + batch.size()));
        // A long prompt is read once for all batches, so it must not make each of them small.
        if (batch.size() > 1 || sources.lastRead == nullptr) {
            tokens += model.isDecoderOnly() ? tokensAddedBy(batch) : batch.back().size();
        }
    }
    return batch;
}

} // namespace

void forEachBatch(const Model& model, const Sources& sources, const Task& task,
                  const std::function<void(const ContextBatch&)>& ask) {
    for (std::size_t done = 0; done < sources.count;) {
        task.advance({sources.activity, static_cast<std::int64_t>(done), static_cast<std::int64_t>(sources.count)});
        model.withinMemory(task, [&] {
            const std::vector<TokenIds> tokens = nextBatch(model, sources, done);
            std::optional<Contexts> earlier =
                sources.lastRead != nullptr ? std::exchange(*sources.lastRead, std::nullopt) : std::nullopt;
            const ContextBatch batch{model.read(tokens, task.stop, earlier ? &*earlier : nullptr), done, tokens.size(),
                                     task.stop};
            earlier.reset();
            if (sources.lastRead != nullptr && model.isDecoderOnly()) {
                *sources.lastRead = batch.contexts;
            }
            ask(batch);
            done += batch.size;
        });
    }
}

std::vector<std::vector<ScoredToken>> scoreTokens(const LanguageModel& language, const Contexts& contexts,
                                                  const CandidateSet& set, const DecodingOptions& options) {
    // Every beginning of a candidate is scored. They share their work, and differ by one token's score.
    std::vector<TokenIds> beginnings;
    for (const TokenIds& candidate : set.candidates) {
        for (auto end = candidate.begin(); end != candidate.end();) {
            beginnings.emplace_back(candidate.begin(), ++end);
        }
    }
    const CandidateSet all{set.context, set.prefix, beginnings};
    const std::vector<double> sums = language.model.score(contexts, {&all, 1}, options).front();
    std::vector<std::vector<ScoredToken>> tokens;
    for (std::size_t index = 0; index < beginnings.size(); ++index) {
        const bool isFirst = beginnings[index].size() == 1;
        (isFirst ? tokens.emplace_back() : tokens.back())
            .push_back({language.codec.spell(beginnings[index].back()),
                        std::exp(sums[index] - (isFirst ? 0 : sums[index - 1]))});
    }
    return tokens;
}

} // namespace statelens
