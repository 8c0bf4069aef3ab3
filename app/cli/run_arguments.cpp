#include "run_arguments.h"

namespace statelens::cli {

void DecodingArguments::addOptionsTo(Command& command) {
    addGroup(command, "Decoding",
             {choice("--decoding", decodingNames(), decoding,
                     "How the model's own state is used; plain, the default, leaves it out"),
              number("--pool", pool, 1, largestPool, "How many draws each sample is chosen from; 24 by default"),
              text("--reranker", "RUN", reranker, "For reranked: a run of both-to-text or state-to-text")});
}

std::unique_ptr<Predictor> DecodingArguments::openReranker(const AskingChoice& asking, const Task& task) const {
    const Decoding chosen = decodingNamed(decoding);
    if (pool > 0 && !hasPool(chosen)) {
        throw UsageError("--pool is for the decodings checked and reranked");
    }
    if (reranker.empty() == (chosen == Decoding::Reranked)) {
        throw UsageError("--decoding reranked, and no other, takes a second run as --reranker");
    }
    if (reranker.empty()) {
        return nullptr;
    }
    if (const std::string obstacle = obstacleToReranking(RunFolder(reranker).read()); !obstacle.empty()) {
        throw FileError(reranker, "cannot rerank: " + obstacle);
    }
    return asking.open(runWithWeights(reranker, task), task);
}

DecodingChoice DecodingArguments::choiceWith(const Predictor* opened) const {
    return {decodingNamed(decoding), pool > 0 ? static_cast<std::size_t>(pool) : usualPool, opened};
}

void addSharedOptions(Command& command, RunArguments& given, std::int64_t leastSamples) {
    command.options.insert(
        command.options.begin(),
        {required(text("RUN", "RUN", given.run, "A run folder")),
         required(text("--data", "PATH", given.data, "The transcripts to ask about")),
         text("--split", "NAME", given.split,
              "Of data with several splits; by default test, or else dev. held-out is what a run without dev data set "
              "aside"),
         text("--layer", "NAME", given.layer, "The annotation layer to compare with; by default the run's"),
         number("--samples", given.samples, leastSamples, 100, "Next sentences for each context; 5 by default"),
         real("--temperature", given.temperature, 0, 10, "Of sampling; 1 by default, and 0 is greedy"),
         number("--max-tokens", given.maxTokens, 1, 1024, "The longest sample; 64 by default, and 320 in TextWorld"),
         number("--seed", given.seed, 0, largestSeed, "Fixes samples and distractors; 1 by default")});
    given.asking.addOptionsTo(command);
    addReadOptions(command, given.reading);
}

EvaluationOptions evaluationOptionsOf(const RunArguments& given) {
    EvaluationOptions options{.sampling = given.sampling(), .layer = given.layer};
    for (const std::string_view name : split(given.metrics, ",")) {
        if (!trim(name).empty()) {
            options.metrics.emplace_back(trim(name));
        }
    }
    requireMetricNames(options.metrics);
    return options;
}

} // namespace statelens::cli
