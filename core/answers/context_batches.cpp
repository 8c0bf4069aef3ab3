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

namespace {

/// The likeliest tokens that could stand in place of the last one of `beginning`.
std::vector<std::pair<std::string, double>> rivalsOfLast(const LanguageModel& language, const Contexts& contexts,
                                                         const CandidateSet& set, const TokenIds& beginning,
                                                         std::size_t count, const DecodingOptions& options) {
    std::vector<TokenIds> others;
    const std::size_t known = std::min(language.model.vocabularySize(), language.codec.tokenizer().size());
    for (TokenId id = 0; std::cmp_less(id, known); ++id) {
        if (id != beginning.back() && std::ranges::count(options.banned, id) == 0) {
            others.push_back({id});
        }
    }
    CandidateSet choice{set.context, set.prefix, others};
    choice.prefix.insert(choice.prefix.end(), beginning.begin(), beginning.end() - 1);
    const auto likeliest = language.model.best(contexts, {&choice, 1}, count, options);
    std::vector<std::pair<std::string, double>> rivals;
    for (const ScoredCandidate& rival : likeliest.front()) {
        rivals.emplace_back(language.codec.spell(others[rival.index].front()), std::exp(rival.logProbability));
    }
    return rivals;
}

} // namespace

std::vector<std::vector<ScoredToken>> scoreTokens(const LanguageModel& language, const Contexts& contexts,
                                                  const CandidateSet& set, std::size_t rivals,
                                                  const DecodingOptions& options) {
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
        if (isFirst) {
            tokens.emplace_back();
        }
        ScoredToken& token = tokens.back().emplace_back(ScoredToken{
            language.codec.spell(beginnings[index].back()), std::exp(sums[index] - (isFirst ? 0 : sums[index - 1]))});
        if (rivals > 0) {
            token.rivals = rivalsOfLast(language, contexts, set, beginnings[index], rivals, options);
        }
    }
    return tokens;
}

} // namespace statelens
