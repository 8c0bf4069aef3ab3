#pragma once

#include "inputs.h"

#include "evaluation/evaluate.h"

namespace statelens::cli {

/// What evaluate and predict are told of the decoding.
struct DecodingArguments {
    std::string decoding = "plain";
    std::int64_t pool = 0;
    std::string reranker;

    void addOptionsTo(Command& command);
    /// Null unless the decoding is reranked. It refuses options that the decoding has no use for.
    std::unique_ptr<Predictor> openReranker(const AskingChoice& asking, const Task& task) const;
    DecodingChoice choiceWith(const Predictor* opened) const;
};

/// What evaluate, predict and compare-runs are given.
struct RunArguments {
    std::string run;
    std::string otherRun;
    std::string data;
    std::string split;
    std::string layer;
    std::int64_t samples = 5;
    std::int64_t seed = 1;
    std::int64_t maxTokens = 0;
    double temperature = 1;
    AskingChoice asking;
    ReadOptions reading;
    DecodingArguments decoding;

    std::string metrics;
    bool json = false;
    bool rows = false;
    std::int64_t alternatives = 3;
    std::int64_t examples = 20;

    SamplingOptions sampling() const {
        return {static_cast<std::size_t>(samples), temperature, static_cast<std::uint64_t>(seed),
                static_cast<std::size_t>(maxTokens)};
    }
};

void addSharedOptions(Command& command, RunArguments& given, std::int64_t leastSamples);
EvaluationOptions evaluationOptionsOf(const RunArguments& given);

} // namespace statelens::cli
