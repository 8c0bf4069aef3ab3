// StateLens's side of benchmark.py: does the work that a file describes, and prints its time, memory and results.

#include "models/learner.h"
#include "support/json.h"

#include <sys/resource.h>

#include <chrono>
#include <iostream>

namespace statelens {
namespace {

double secondsOf(const std::function<void()>& action) {
    const auto start = std::chrono::steady_clock::now();
    action();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Json timeTraining(Model& model, const Json& work) {
    const bool isProbe = work.at("kind") == "probe";
    LearnerOptions options{.freezeEncoder = isProbe, .encodingCacheBytes = 1'000'000'000, .clipNorm = 1};
    for (const double weight : work.at("weights")) {
        options.terms.push_back({isProbe ? DecoderRole::State : DecoderRole::Main, weight});
    }
    if (isProbe) {
        model.addStateDecoder();
    }
    if (work.contains("markers")) {
        model.addTokens(work.at("markers"), Random(1));
    }
    Learner learner(model, options);
    std::int64_t tokens = 0;
    Random random(1);
    const auto run = [&](const Json& batches) {
        for (const Json& batch : batches) {
            std::vector<TrainingExample> examples;
            for (const Json& example : batch) {
                examples.push_back({example.at("source")});
                for (const Json& labels : example.at("targets")) {
                    examples.back().targets.push_back({examples.back().targets.size(), labels});
                }
            }
            learner.step(examples, 1e-5, random.fork(random.next()), {});
        }
        tokens = 0;
        for (const TermLoss& loss : learner.takeLosses()) {
            tokens += loss.tokens;
        }
    };
    run(work.at("warm_up"));
    const double seconds = secondsOf([&] { run(work.at("batches")); });
    return {{"seconds", seconds}, {"tokens", tokens}};
}

Json timeScoring(const Model& model, const Json& work) {
    const std::vector<TokenIds> sources = work.at("sources");
    const std::vector<std::vector<TokenIds>> candidates = work.at("candidates");
    std::vector<CandidateSet> sets;
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        sets.push_back({0, work.at("prefixes").at(index), candidates[index]});
    }
    model.best(model.read(std::span(sources).first(1)), std::span(sets).first(1), 1, {});
    Json results = Json::array();
    const double seconds = secondsOf([&] {
        for (const TokenIds& source : sources) {
            const Contexts contexts = model.read(std::span(&source, 1));
            if (work.at("kind") == "score") {
                results.push_back(model.score(contexts, sets, {}));
                continue;
            }
            Json& byEntity = results.emplace_back();
            for (const auto& ranked : model.best(contexts, sets, 5, {})) {
                std::ranges::transform(ranked, std::back_inserter(byEntity.emplace_back(Json::array())),
                                       &ScoredCandidate::index);
            }
        }
    });
    return {{"seconds", seconds}, {"results", results}};
}

Json timeSampling(const Model& model, const Json& work) {
    std::size_t tokens = 0;
    const auto sample = [&](const std::vector<TokenIds>& sources) {
        std::vector<GenerationRequest> requests;
        for (std::size_t index = 0; index < 5 * sources.size(); ++index) {
            requests.push_back({index / 5, work.at("prefix"), Random(tokens).fork(index)});
        }
        for (const TokenIds& written : model.generate(model.read(sources), requests,
                                                      {.temperature = 1, .endTokens = work.value("ends", TokenIds())},
                                                      {.banned = work.at("banned")})) {
            tokens += written.size();
        }
    };
    sample({work.at("batches").at(0).at(0)});
    tokens = 0;
    const double seconds = secondsOf([&] { std::ranges::for_each(work.at("batches"), sample); });
    return {{"seconds", seconds}, {"tokens", tokens}};
}

} // namespace
} // namespace statelens

int main(int argumentCount, char** arguments) {
    using namespace statelens;
    if (argumentCount != 2) {
        std::cerr << "This program is run by tests/benchmarks/benchmark.py.\n";
        return 2;
    }
    const Json work = readJsonFile(arguments[1]);
    LoadOptions loading;
    if (const std::int64_t rank = work.value("lora_rank", 0); rank > 0) {
        loading.newAdapter = {rank, 2.0 * static_cast<double>(rank)};
    }
    Model model =
        Model::load(work.at("model").get<std::string>(),
                    {work.at("device"), work.at("precision") == "bf16" ? Precision::Bf16 : Precision::Fp32}, loading);
    Json result = work.contains("weights")      ? timeTraining(model, work)
                  : work.at("kind") == "sample" ? timeSampling(model, work)
                                                : timeScoring(model, work);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const DeviceInfo device = findDevice(work.at("device"));
    result["peak_bytes"] = device.isGpu() ? device.usedMemory : usage.ru_maxrss * 1024;
    std::cout << toJsonLine(result);
}
