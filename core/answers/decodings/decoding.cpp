#include "answers/decodings/decoding.h"

#include "answers/decodings/checking.h"
#include "answers/decodings/reranking.h"
#include "support/named_kinds.h"

namespace statelens {
namespace {

std::string obstacleGiven(Decoding decoding, const TrainingSettings& settings, const World& world, bool writesStates,
                          bool alwaysWritesStateFirst) {
    const Method& method = methodNamed(settings.method);
    if (decoding == Decoding::Plain) {
        return "";
    }
    if (method.kind == MethodKind::Imported) {
        return "imported answers have no model to draw further samples from";
    }
    if (readsState(method.source)) {
        return "the run reads the true state";
    }
    if (decoding == Decoding::StateFirst) {
        const bool hasLearnedTo = method.terms.front().target == TargetKind::SometimesStateThenNext && writesStates;
        return hasLearnedTo || method.usesScratchpad || alwaysWritesStateFirst
                   ? ""
                   : "the run has not learned to write a sentence after its state, as ras and a scratchpad have";
    }
    if (!writesStates) {
        return "the run has not learned to write states; train a probe on it, and ask that";
    }
    return decoding == Decoding::Checked && !world.hasSimulator()
               ? concat("the world ", world.name(), " has no rules to check by; reranked needs none")
               : "";
}

std::vector<std::vector<Sample>> chooseFromPools(const Predictor& predictor, const Corpus& corpus,
                                                 std::span<const Example> examples, const SamplingOptions& sampling,
                                                 const DecodingChoice& choice, const Task& task) {
    Beliefs beliefs = choice.usesOpening ? openingBeliefs(corpus, examples, predictor.record().settings.layer)
                                         : predictedBeliefs(predictor, corpus, examples, task);
    if (choice.decoding == Decoding::Checked) {
        return checkedSamples(predictor, beliefs, sampling, choice.pool, task);
    }
    if (choice.reranker == nullptr) {
        throw UsageError("reranked needs a second run, of both-to-text or state-to-text, to rank by");
    }
    if (const std::string obstacle = obstacleToReranking(choice.reranker->record()); !obstacle.empty()) {
        throw Error("that run cannot rerank: " + obstacle);
    }
    return rerankedSamples(predictor, *choice.reranker, beliefs, sampling, choice.pool, task);
}

} // namespace

std::vector<std::string> decodingNames() {
    return {"plain", "state-first", "reranked", "checked"};
}

std::string nameOf(Decoding decoding) {
    return decodingNames().at(static_cast<std::size_t>(decoding));
}

Decoding decodingNamed(const std::string& name) {
    return kindNamed<Decoding>(decodingNames(), name, "decoding");
}

std::string DecodingChoice::describe() const {
    return nameOf(decoding) + (hasPool(decoding) ? concat(", pool of ", pool) : "");
}

std::string obstacleToDecoding(Decoding decoding, const TrainingSettings& settings, const World& world) {
    const Method& method = methodNamed(settings.method);
    if (!method.teachesText()) {
        return "the method does not learn to write the next sentence";
    }
    const bool writesStates = method.stateTerm() != nullptr && (!method.usesMarkers() || settings.stateWeight > 0);
    return obstacleGiven(decoding, settings, world, writesStates, false);
}

std::string obstacleToDecoding(Decoding decoding, const RunRecord& record) {
    const Abilities& abilities = record.abilities;
    if (std::string obstacle = obstacleTo(Service::Samples, record); decoding != Decoding::Plain && !obstacle.empty()) {
        return obstacle;
    }
    return obstacleGiven(decoding, record.settings, worldOf(record), abilities.states.has_value(),
                         abilities.writesStateFirst);
}

void requireDecoding(Decoding decoding, const RunRecord& record) {
    if (const std::string obstacle = obstacleToDecoding(decoding, record); !obstacle.empty()) {
        throw Error(concat("there is no ", nameOf(decoding), " decoding: ", obstacle));
    }
}

std::string obstacleToReranking(const RunRecord& record) {
    const SourceKind source = record.abilities.source;
    return record.abilities.writesText && (source == SourceKind::State || source == SourceKind::ContextAndState)
               ? ""
               : "it does not score a sentence given a state, as a run of both-to-text or state-to-text does";
}

std::vector<std::vector<Sample>> decodeSamples(const Predictor& predictor, const Corpus& corpus,
                                               std::span<const Example> examples, const SamplingOptions& sampling,
                                               const DecodingChoice& choice, const Task& task) {
    requireDecoding(choice.decoding, predictor.record());
    if (!hasPool(choice.decoding)) {
        SamplingOptions options = sampling;
        options.writesStateFirst = choice.decoding == Decoding::StateFirst;
        return predictor.samples(corpus, examples, options, task);
    }
    std::vector<std::vector<Sample>> samples = chooseFromPools(predictor, corpus, examples, sampling, choice, task);
    for (std::size_t index = 0; index < samples.size(); ++index) {
        throwIfStopped(task.stop);
        for (Sample& sample : samples[index]) {
            Sample judged =
                judgedSample(corpus.transcripts[examples[index].transcript], examples[index].step, sample.text);
            sample.judgement = std::move(judged.judgement);
            sample.strictVerdict = judged.strictVerdict;
        }
    }
    return samples;
}

Warnings warningsOfDecoding(const std::vector<std::vector<Sample>>& samples) {
    std::map<SampleCheck, std::size_t> counts;
    std::size_t total = 0;
    for (const std::vector<Sample>& ofContext : samples) {
        for (const Sample& sample : ofContext) {
            ++counts[sample.check];
            ++total;
        }
    }
    Warnings warnings;
    addWarning(warnings, {"none_passed", counts[SampleCheck::NonePassed],
                          concat("For ", counts[SampleCheck::NonePassed], " of ", total,
                                 " samples nothing in the pool passed the check, so its first is counted."),
                          "Try a larger pool."});
    addWarning(warnings,
               {"unchecked_samples", counts[SampleCheck::Unchecked],
                concat(counts[SampleCheck::Unchecked], " of ", total,
                       " samples are plain ones, since the run gave no state there, or they are a game's "
                       "responses, which no rule foretells."),
                "Read the figure as that of the decoding where it applies, and of plain sampling elsewhere."});
    return warnings;
}

} // namespace statelens
