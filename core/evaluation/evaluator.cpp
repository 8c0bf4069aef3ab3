#include "evaluation/evaluator.h"

#include "evaluation/coherence.h"
#include "evaluation/operation_parts.h"
#include "text/unicode.h"
#include "worlds/fact_reader.h"

#include <algorithm>
#include <utility>

namespace statelens {
namespace {

constexpr const char* noAnswers = "the run has no answer for any of these contexts";

/// A run that reads states can be asked only where there is one.
TextCases answerable(TextCases cases, const RunRecord& record) {
    std::erase_if(cases.examples, [&](const Example& example) {
        return !canRead(record, cases.corpus.transcripts[example.transcript].steps[example.step]);
    });
    return cases;
}

} // namespace

std::string obstacleToStates(const std::string& metric, const std::vector<StateCase>& cases, const Corpus& corpus,
                             const std::string& layer) {
    if (cases.empty()) {
        const std::vector<std::string> layers = layersOf(corpus);
        return concat("no context has the layer \"", layer, '"',
                      layers.empty() ? "" : "; the layers are " + join(layers, ", "));
    }
    if (metric == metric_name::nontrivialAccuracy && !hasNontrivialCase(cases, worldOf(corpus))) {
        return "every entity is as in its opening, or empty";
    }
    const bool hasFacts = std::ranges::any_of(cases, [](const StateCase& one) { return !one.gold.empty(); });
    return metric == metric_name::entityAccuracy && !hasFacts ? "no annotated state holds a fact" : "";
}

std::string obstacleToText(const std::string& metric, const TextCases& cases) {
    if (cases.examples.empty()) {
        return "no context has a next sentence";
    }
    if (!Metric{metric}.isLoss() && metric != metric_name::contrastiveAccuracy &&
        choiceCasesOf(judgedCasesOf(cases)).examples.empty()) {
        return concat("these ", cases.world.name(), " transcripts have no simulator to judge sentences");
    }
    return "";
}

Evaluator::Evaluator(const Predictor& predictor, const Corpus& corpus, const EvaluationOptions& options,
                     const Task& task)
    : predictor_(predictor), record_(predictor.record()), corpus_(corpus), world_(worldOf(corpus)),
      sampling_(options.sampling), decoding_(options.decoding), task_(task),
      layer_(options.layer.empty() ? record_.settings.layer : options.layer),
      textCases_(answerable(textCasesOf(corpus, world_), record_)), judgedCases_(judgedCasesOf(textCases_)),
      choiceCases_(choiceCasesOf(judgedCases_)), annotated_(annotatedExamplesOf(corpus, world_, layer_)),
      stateCases_(stateCasesOf(corpus, world_, annotated_, layer_)), doubts_(stateCases_) {}

std::string Evaluator::obstacleInData(const std::string& metric) const {
    return isAboutStates(metric) ? obstacleToStates(metric, stateCases_, corpus_, layer_)
                                 : obstacleToText(metric, textCases_);
}

void Evaluator::prepare(const std::vector<std::string>& metrics) {
    const auto wants = [&](const char* metric) { return std::ranges::count(metrics, metric) > 0; };
    wishes_ = {.entities = wants(metric_name::entityAccuracy) || wants(metric_name::worldAccuracy) ||
                           wants(metric_name::nontrivialAccuracy),
               .written = wants(metric_name::factF1),
               .layer = layer_};
    // These are the most sentences that a context is given to choose among.
    const std::size_t contrasted =
        choiceCases_.examples.empty() ? 16 * textCases_.examples.size() : 7 * choiceCases_.examples.size();
    const std::size_t ranked = 100 * choiceCases_.examples.size();
    Workload workload{.states = wishes_.entities || wishes_.written ? annotated_ : std::vector<Example>()};
    workload.samples = wants(metric_name::coherence) || wants(metric_name::recall)
                           ? sampling_.count * judgedCases_.examples.size()
                           : 0;
    if (hasPool(decoding_.decoding)) {
        // The decoding and its control each have a pool for every sample, though a check seldom needs all of it.
        workload.samples *= 2 * decoding_.pool + 1;
        workload.states.insert(workload.states.end(), judgedCases_.examples.begin(), judgedCases_.examples.end());
    }
    workload.scores =
        (wants(metric_name::perplexity) || wants(metric_name::bitsPerByte) ? textCases_.examples.size() : 0) +
        (wants(metric_name::contrastiveAccuracy) ? contrasted : 0) +
        (wants(metric_name::validNextSentence) ? ranked : 0);
    if (workload.samples + workload.scores > 0) {
        workload.sentences = textCases_.examples;
    }
    predictor_.foretell(workload, task_);
}

template <typename Answer>
Evaluator::AnsweredCases<Answer> Evaluator::answeredAmong(const TextCases& cases, std::vector<Answer> answers) {
    AnsweredCases<Answer> answered{{cases.corpus, cases.world}};
    for (std::size_t index = 0; index < answers.size(); ++index) {
        if (!answers[index].empty()) {
            answered.cases.examples.push_back(cases.examples[index]);
            answered.answers.push_back(std::move(answers[index]));
        }
    }
    if (answered.answers.empty()) {
        throw NotMeasurable(noAnswers);
    }
    return answered;
}

void Evaluator::askForStates() {
    StateAnswers answers = std::exchange(hasAskedForStates_, true)
                               ? StateAnswers()
                               : predictor_.states(corpus_, annotated_, wishes_, task_);
    for (std::size_t index = 0; index < answers.size(); ++index) {
        if (!answers[index]) {
            continue;
        }
        StateAnswer& answer = *answers[index];
        const StateCase& one = stateCases_[index];
        if (answer.isUnreadable()) {
            unreadable_.insert(states_.size());
        }
        endlessStates_ += answer.isEndless ? 1 : 0;
        doubts_.note(one, answer);
        answeredCases_.push_back(one);
        states_.push_back(bestState(answer.entities));
        written_.push_back(std::move(answer.written));
    }
    if (answeredCases_.empty()) {
        throw NotMeasurable(noAnswers);
    }
}

Metric Evaluator::aboutStates(Metric metric, std::size_t unreadable) const {
    metric.matching = nameOf(predictor_.matching());
    metric.unreadable = static_cast<double>(unreadable) / static_cast<double>(answeredCases_.size());
    return metric;
}

Metric Evaluator::measureEntityAccuracy() {
    askForStates();
    Metric metric = aboutStates(entityAccuracy(answeredCases_, states_), unreadable_.size());
    metric.parts = accuracyByOperations(corpus_, layer_, answeredCases_, states_);
    return metric;
}

Metric Evaluator::measureWorldAccuracy() {
    askForStates();
    return aboutStates(worldAccuracy(answeredCases_, states_, world_, unreadable_), unreadable_.size());
}

Metric Evaluator::measureNontrivialAccuracy() {
    askForStates();
    return aboutStates(nontrivialAccuracy(answeredCases_, states_, world_, record_.commonestNontrivialState),
                       unreadable_.size());
}

Metric Evaluator::measureFactF1() {
    askForStates();
    // A run that chooses among listed states can still fail to write one.
    const auto unreadable = std::ranges::count_if(
        written_, [](const ParsedState& state) { return state.facts.empty() && state.unparsablePhrases > 0; });
    const State commonest = FactReader(corpus_.transcripts, record_.edition).meaningOf(record_.commonestFacts);
    return aboutStates(factF1(answeredCases_, written_, commonest), unreadable);
}

Metric Evaluator::withNoteOnStates(Metric metric) const {
    if (record_.abilities.writesStateFirst) {
        metric.note = "Given the model's own state, so not comparable with other runs.";
    }
    return metric;
}

Metric Evaluator::measurePerplexity() {
    return withNoteOnStates(perplexity(trueScores().cases, trueScores().answers));
}

Metric Evaluator::measureBitsPerByte() {
    return withNoteOnStates(bitsPerByte(trueScores().cases, trueScores().answers));
}

Metric Evaluator::measureContrastiveAccuracy() {
    if (const std::vector<StoryPair> pairs = storyPairsOf(corpus_); !pairs.empty()) {
        std::vector<Example> stories;
        for (const StoryPair& pair : pairs) {
            stories.insert(stories.end(), {pair.plausible, pair.implausible});
        }
        const std::vector<Scores> scores = trueScoresOf(stories);
        if (std::ranges::any_of(scores, &Scores::empty)) {
            throw NotMeasurable("the run has no answer for some of the pairs of stories");
        }
        return pairAccuracy(corpus_, pairs, scores);
    }
    const bool knowsImpossible = !choiceCases_.examples.empty();
    const TextCases& cases = knowsImpossible ? choiceCases_ : textCases_;
    const auto sentences = knowsImpossible ? withImpossibleSentences(corpus_, world_, pool(), sampling_.seed)
                                           : withOtherSteps(corpus_, cases.examples, sampling_.seed);
    const auto scored = answeredAmong(cases, predictor_.sentenceScores(corpus_, cases.examples, sentences, task_));
    return contrastiveAccuracy(scored.cases, scored.answers);
}

Metric Evaluator::withControls(const std::function<Metric(const AnsweredCases<std::vector<Sample>>&)>& measure) {
    Metric metric = measure(decoded().front().samples);
    if (decoding_.decoding == Decoding::Plain) {
        return metric;
    }
    std::vector<std::string> costs;
    for (const Decoded& one : decoded()) {
        Metric* figure = &metric;
        if (!one.part.empty()) {
            figure = &metric.parts.emplace_back(summarise(one.part, measure(one.samples).rows));
        }
        figure->decoding = one.choice.describe() + (one.choice.usesOpening ? ", by the opening state" : "");
        figure->seconds = one.seconds;
        costs.push_back(concat(formatFixed(one.seconds, 1), " s (", figure->decoding, ")"));
    }
    if (metric.name == metric_name::coherence) {
        metric.note += concat(" The samples took ", join(costs, "; "), ".");
    }
    return metric;
}

Metric Evaluator::measureCoherence() {
    const ConstantBaseline baseline = constantBaseline(decoded().front().samples.cases, pool(), task_);
    return withControls([&](const auto& samples) { return coherence(samples.cases, samples.answers, baseline); });
}

Metric Evaluator::measureRecall() {
    return withControls([&](const auto& samples) { return recall(samples.cases, samples.answers, task_); });
}

Metric Evaluator::measureValidNextSentence() {
    if (pool().sentences.empty()) {
        throw NotMeasurable("the judge can read none of the data's sentences");
    }
    const auto likeliest = predictor_.likeliestSentences(corpus_, choiceCases_.examples, pool().sentences, task_);
    SentencePool answered{pool().sentences};
    std::vector<std::size_t> chosen;
    for (std::size_t index = 0; index < likeliest.size(); ++index) {
        if (likeliest[index]) {
            answered.examples.push_back(choiceCases_.examples[index]);
            answered.verdicts.push_back(pool().verdicts[index]);
            chosen.push_back(*likeliest[index]);
        }
    }
    if (chosen.empty()) {
        throw NotMeasurable(noAnswers);
    }
    return validNextSentence({corpus_, world_, answered.examples}, chosen, answered);
}

std::vector<Evaluator::Scores> Evaluator::trueScoresOf(const std::vector<Example>& examples) const {
    std::vector<std::vector<std::string>> sentences;
    sentences.reserve(examples.size());
    for (const Example& example : examples) {
        sentences.push_back({trueSentenceOf(corpus_, example)});
    }
    return predictor_.sentenceScores(corpus_, examples, sentences, task_);
}

const Evaluator::AnsweredCases<Evaluator::Scores>& Evaluator::trueScores() {
    return trueScores_ ? *trueScores_
                       : trueScores_.emplace(answeredAmong(textCases_, trueScoresOf(textCases_.examples)));
}

const std::vector<Evaluator::Decoded>& Evaluator::decoded() {
    const auto decode = [&](const std::string& part, const DecodingChoice& choice) {
        const auto start = std::chrono::steady_clock::now();
        auto samples = decodeSamples(predictor_, corpus_, judgedCases_.examples, sampling_, choice, task_);
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        decoded_.push_back({part, choice, answeredAmong(judgedCases_, std::move(samples)), taken.count()});
    };
    if (decoded_.empty()) {
        decode("", decoding_);
        if (decoding_.decoding != Decoding::Plain) {
            decode(plainPart, {});
        }
        if (hasPool(decoding_.decoding)) {
            decode(openingPart, {decoding_.decoding, decoding_.pool, decoding_.reranker, true});
        }
    }
    return decoded_;
}

const SentencePool& Evaluator::pool() {
    if (pool_.verdicts.empty()) {
        pool_ = drawSentencePool(corpus_, world_, choiceCases_.examples, sampling_.seed, task_);
    }
    return pool_;
}

Warnings Evaluator::warnings() const {
    Warnings warnings;
    if (!decoded_.empty()) {
        warnings = warningsOfDecoding(decoded_.front().samples.answers);
    }
    const std::size_t unjudged = decoded_.empty() ? 0 : textCases_.examples.size() - judgedCases_.examples.size();
    addWarning(warnings, {"unjudged_contexts", unjudged,
                          concat(unjudged, " of ", textCases_.examples.size(),
                                 " contexts lack what the judge needs, and are left out of the metrics that use it."),
                          "Give them their full state, or their valid sentences."});
    addWarning(warnings,
               {"cut_answers", endlessStates_,
                concat(endlessStates_, " of ", answeredCases_.size(),
                       " written states did not end within the model's limit of tokens, and are scored as far "
                       "as they go."),
                "Read them in predict's \"written\". A model that repeats a fact needs longer training."});
    // A trained run was taught the wording, so failing at it is one of its errors and no doubt about the figure.
    if (!methodNamed(record_.settings.method).trains()) {
        addWarnings(warnings, doubts_.warnings());
    }
    return warnings;
}

std::vector<ScoredState> Evaluator::scoredStates() const {
    std::vector<ScoredState> scored;
    for (std::size_t index = 0; wishes_.entities && index < states_.size(); ++index) {
        scored.push_back({answeredCases_[index].transcript, answeredCases_[index].step, states_[index]});
    }
    return scored;
}

} // namespace statelens
