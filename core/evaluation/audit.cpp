#include "evaluation/audit.h"

#include "evaluation/audit_checks.h"
#include "evaluation/baselines.h"
#include "training/model_input.h"
#include "training/sources.h"

namespace statelens {
namespace {

Corpus sampleOf(const Corpus& corpus, std::size_t mostSteps) {
    std::vector<std::size_t> chosen;
    std::size_t steps = 0;
    for (const std::size_t index : Random(0).fork("audit").permutation(corpus.transcripts.size())) {
        if (mostSteps == 0 || steps < mostSteps) {
            steps += corpus.transcripts[chosen.emplace_back(index)].steps.size();
        }
    }
    std::ranges::sort(chosen);
    Corpus sample;
    for (const std::size_t index : chosen) {
        sample.transcripts.push_back(corpus.transcripts[index]);
    }
    return sample;
}

Audit sizesOf(const Corpus& corpus) {
    Audit audit{.transcripts = corpus.transcripts.size(),
                .steps = stepCount(corpus),
                .pairs = storyPairsOf(corpus).size(),
                .splits = splitSizes(corpus)};
    for (const Transcript& transcript : corpus.transcripts) {
        audit.contexts += worldOf(transcript).contextSteps(transcript).size();
        for (const Step& step : transcript.steps) {
            for (const auto& entry : step.states) {
                ++audit.annotatedSteps[entry.first];
            }
        }
    }
    return audit;
}

/// Tiny learns from whatever the sample has, even if that is too little to train on.
TokenCodec codecOf(const Corpus& sample, const std::string& layer, const AuditOptions& options,
                   const ModelLocator& locateTokenizer, const Task& task) {
    if (!isTiny(options.model)) {
        return codecFor({.method = "text", .model = options.model}, sample, locateTokenizer, task);
    }
    std::vector<std::string> texts;
    for (const Transcript& transcript : sample.transcripts) {
        std::ranges::transform(transcript.steps, std::back_inserter(texts), &Step::text);
    }
    // A run learns its tokens from the words of states too. One state of each transcript gives most of them.
    for (const Transcript& transcript : sample.transcripts) {
        const auto last = std::find_if(transcript.steps.rbegin(), transcript.steps.rend(),
                                       [&](const Step& step) { return step.state(layer) != nullptr; });
        if (last != transcript.steps.rend()) {
            texts.push_back(stateText(worldOf(transcript), *last->state(layer)));
        }
    }
    const bool isDecoderOnly = options.model == tinyCausalModel;
    return {learnTokenizer(texts, {.isDecoderOnly = isDecoderOnly}), (isDecoderOnly ? 2 : 1) * usualMaxLength,
            isDecoderOnly};
}

} // namespace

void AuditFinding::add(AuditCase found, std::size_t faults) {
    constexpr std::size_t mostCases = 20;
    count += faults;
    if (cases.size() < mostCases) {
        cases.push_back(std::move(found));
    }
}

Audit auditCorpus(const Corpus& corpus, const AuditOptions& options, const ModelLocator& locateTokenizer,
                  const Task& task) {
    Audit audit = sizesOf(corpus);
    audit.findings.push_back(findSharedTranscripts(corpus));
    const std::string& domain = corpus.transcripts.at(0).domain;
    if (std::ranges::count(corpus.transcripts, domain, &Transcript::domain) < std::ssize(corpus.transcripts)) {
        return audit;
    }
    if (options.layer != automaticLayer) {
        requireLayer(corpus, options.layer);
    }
    audit.layer = resolveLayer(corpus, options.layer);
    const Corpus sample = sampleOf(corpus, options.mostSteps);
    audit.sampledTranscripts = sample.transcripts.size();
    task.advance({"Auditing"});
    const TokenCodec codec = codecOf(sample, audit.layer, options, locateTokenizer, task);
    for (AuditFinding finding :
         {findOverlongContexts(sample, codec, options.model, task), findDisagreements(sample, task),
          findBrokenRules(sample, task), findUnmentionedEntities(sample, audit.layer, task),
          findOverlongStates(sample, audit.layer, codec, options.model, task)}) {
        if (finding.checked > 0) {
            audit.findings.push_back(std::move(finding));
        }
    }
    const auto splits = splitSizes(sample);
    const auto splitOr = [&](const std::string& split) {
        return splits.contains(split) ? selectSplit(sample, split) : sample;
    };
    audit.baselineSplit = splits.contains("test") ? "test" : splits.contains("dev") ? "dev" : "";
    audit.baselines = trivialBaselines(
        splitOr("train"), audit.baselineSplit.empty() ? sample : splitOr(audit.baselineSplit), audit.layer, task);
    return audit;
}

Json toJson(const Audit& audit) {
    Json json{{"contexts", audit.contexts},
              {"pairs", audit.pairs},
              {"annotated_steps", audit.annotatedSteps},
              {"layer", audit.layer},
              {"sampled_transcripts", audit.sampledTranscripts}};
    for (const AuditFinding& finding : audit.findings) {
        Json& entry =
            json[finding.name] = {{"count", finding.count}, {"checked", finding.checked}, {"cases", Json::array()}};
        for (const AuditCase& one : finding.cases) {
            entry["cases"].push_back({{"transcript", one.transcript}, {"step", one.step}, {"detail", one.detail}});
        }
    }
    json["baseline_split"] = audit.baselineSplit;
    json["baselines"] = Json::object();
    for (const Baseline& baseline : audit.baselines) {
        json["baselines"][baseline.metric] = {
            {"value", baseline.value}, {"n", baseline.n}, {"method", baseline.method}};
    }
    return json;
}

std::string describe(const AuditFinding& finding) {
    return concat(finding.count, " of ", finding.checked, " ", finding.what);
}

} // namespace statelens
