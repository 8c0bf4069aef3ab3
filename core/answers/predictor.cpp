#include "answers/predictor.h"
#include "answers/opened_model.h"

namespace statelens {

bool hasSeenItsData(const RunRecord& record) {
    const MethodKind kind = methodNamed(record.settings.method).kind;
    return kind == MethodKind::Trained || (kind == MethodKind::Prompted && record.settings.shots > 0);
}

void requireDomainOf(const RunRecord& record, const Corpus& corpus) {
    if (const std::string domain = worldOf(corpus).name(); domain != record.domain) {
        throw Error(
            concat(methodNamed(record.settings.method).trains() ? "the run was trained on " : "the run was made for ",
                   record.domain, " transcripts, and these are ", domain,
                   record.ownWorld && domain == "generic" ? "; name their world with --world" : ""));
    }
}

std::string obstacleTo(Service service, const RunRecord& record, double temperature) {
    const Abilities& abilities = record.abilities;
    const bool isImported = methodNamed(record.settings.method).kind == MethodKind::Imported;
    if (service == Service::States && !abilities.states) {
        return isImported ? "the imported answers hold no states" : "the run has not learned to write states";
    }
    if (service != Service::States && !abilities.writesText) {
        return isImported ? "the imported answers hold no sentences"
                          : "the run has not learned to write the next sentence";
    }
    if (service == Service::Samples && temperature > 0) {
        return abilities.whyNoSamples;
    }
    return service == Service::Scores ? abilities.whyNoScores : "";
}

std::string obstacleToOpening(const RunRecord& record) {
    const Method& method = methodNamed(record.settings.method);
    if (method.kind == MethodKind::Imported) {
        return "the run holds imported answers, and no weights";
    }
    if (isServerAddress(record.settings.model)) {
        return "the run's model is on a server, which gives out no activations";
    }
    if (method.usesScratchpad) {
        return "a scratchpad's prompt holds the model's own notes, which change with the text";
    }
    return readsState(record.abilities.source) ? "the run reads the state, so it has none to work out" : "";
}

OpenedModel Predictor::opened() const {
    if (const std::string obstacle = obstacleToOpening(record_); !obstacle.empty()) {
        throw Error("there is no looking inside: " + obstacle);
    }
    return openModel();
}

OpenedModel Predictor::openModel() const {
    throw std::logic_error("this kind of run has no model to open");
}

std::string describe(const ShownPrompt& prompt) {
    return concat("For the ", prompt.question, ": ", prompt.examples, prompt.examples == 1 ? " example" : " examples",
                  prompt.ids.empty() ? "" : concat(", ", prompt.ids.size(), " tokens"),
                  prompt.isCut ? ", cut to the model's length" : "");
}

Predictor::Predictor(const RunFolder& run)
    : run_(run), record_(run.read()), world_(worldOf(record_)),
      matching_(record_.matchesLoosely ? Matching::Loose : Matching::Exact) {}

void Predictor::require(Service service, const Corpus& corpus, double temperature) const {
    if (const std::string obstacle = obstacleTo(service, record_, temperature); !obstacle.empty()) {
        const bool needsProbe = service == Service::States && methodNamed(record_.settings.method).trains();
        throw Error(concat(obstacle, needsProbe ? "; train a probe on it" : ""));
    }
    requireDomainOf(record_, corpus);
}

StateAnswers Predictor::states(const Corpus& corpus, std::span<const Example> examples, const StateWishes& wishes,
                               const Task& task) const {
    require(Service::States, corpus);
    StateAnswers answers = answerStates(corpus, examples, wishes, task);
    // Where the domain lists its states, a fact that has been read has the one spelling already.
    if (matching_ == Matching::Exact || !world_.stateCandidates().empty()) {
        return answers;
    }
    std::optional<Respelling> respelling;
    for (std::size_t index = 0; index < answers.size(); ++index) {
        throwIfStopped(task.stop);
        const Example& example = examples[index];
        if (index == 0 || examples[index - 1].transcript != example.transcript) {
            respelling.emplace(corpus.transcripts[example.transcript],
                               wishes.layer.empty() ? record_.settings.layer : wishes.layer);
        }
        if (answers[index]) {
            respelling->apply(*answers[index], example.step);
        }
    }
    return answers;
}

std::vector<std::vector<std::string>> Predictor::sentences(const Corpus& corpus, std::span<const Example> examples,
                                                           const SamplingOptions& options, const Task& task) const {
    require(Service::Samples, corpus, options.temperature);
    return writeSentences(corpus, examples, options, task);
}

std::vector<std::vector<Sample>> Predictor::samples(const Corpus& corpus, std::span<const Example> examples,
                                                    const SamplingOptions& options, const Task& task) const {
    std::vector<std::vector<Sample>> samples;
    for (std::vector<std::string>& written : sentences(corpus, examples, options, task)) {
        throwIfStopped(task.stop);
        const Example& example = examples[samples.size()];
        std::vector<Sample>& ofContext = samples.emplace_back();
        for (std::string& sentence : written) {
            ofContext.push_back(
                judgedSample(corpus.transcripts[example.transcript], example.step, std::move(sentence)));
        }
    }
    return samples;
}

std::vector<std::vector<SentenceScore>>
Predictor::sentenceScores(const Corpus& corpus, std::span<const Example> examples,
                          const std::vector<std::vector<std::string>>& sentences, const Task& task) const {
    require(Service::Scores, corpus);
    return scoreSentences(corpus, examples, sentences, task);
}

std::vector<std::optional<std::size_t>> Predictor::likeliestSentences(const Corpus& corpus,
                                                                      std::span<const Example> examples,
                                                                      const std::vector<std::string>& pool,
                                                                      const Task& task) const {
    require(Service::Scores, corpus);
    return rankSentences(corpus, examples, pool, task);
}

std::vector<std::vector<ScoredToken>> Predictor::tokenScores(const Corpus& /*corpus*/, const Example& /*example*/,
                                                             const std::vector<std::string>& sentences,
                                                             std::size_t /*rivals*/, const Task& /*task*/) const {
    return std::vector<std::vector<ScoredToken>>(sentences.size());
}

void Predictor::foretell(const Workload& /*workload*/, const Task& /*task*/) const {}

std::vector<ShownPrompt> Predictor::prompts(const Corpus& /*corpus*/, const Example& /*example*/,
                                            const Task& /*task*/) const {
    return {};
}

std::vector<std::vector<SentenceScore>>
Predictor::scoreSentences(const Corpus& /*corpus*/, std::span<const Example> examples,
                          const std::vector<std::vector<std::string>>& /*sentences*/, const Task& /*task*/) const {
    return std::vector<std::vector<SentenceScore>>(examples.size());
}

std::vector<std::optional<std::size_t>> Predictor::rankSentences(const Corpus& /*corpus*/,
                                                                 std::span<const Example> examples,
                                                                 const std::vector<std::string>& /*pool*/,
                                                                 const Task& /*task*/) const {
    return std::vector<std::optional<std::size_t>>(examples.size());
}

} // namespace statelens
