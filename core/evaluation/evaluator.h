#pragma once

#include "evaluation/evaluate.h"
#include "evaluation/reading_doubts.h"
#include "evaluation/state_metrics.h"
#include "evaluation/text_metrics.h"

namespace statelens {

/// Why the cases cannot give the metric to any run; empty if they can.
std::string obstacleToStates(const std::string& metric, const std::vector<StateCase>& cases, const Corpus& corpus,
                             const std::string& layer);
std::string obstacleToText(const std::string& metric, const TextCases& cases);

/// Asks a run only what the chosen metrics need, and each thing once. A context without an answer is left out of a
/// metric, which throws NotMeasurable if none is left. The arguments must outlive it.
class Evaluator {
public:
    Evaluator(const Predictor& predictor, const Corpus& corpus, const EvaluationOptions& options, const Task& task);

    const std::string& layer() const { return layer_; }
    /// Why the data cannot give the metric; empty if it can.
    std::string obstacleInData(const std::string& metric) const;
    /// Says which metrics will be asked for, before the first of them is.
    void prepare(const std::vector<std::string>& metrics);

    Metric measureEntityAccuracy();
    Metric measureWorldAccuracy();
    Metric measureNontrivialAccuracy();
    Metric measureFactF1();
    Metric measurePerplexity();
    Metric measureBitsPerByte();
    Metric measureContrastiveAccuracy();
    Metric measureCoherence();
    Metric measureRecall();
    Metric measureValidNextSentence();

    /// These two are about what has been asked so far.
    Warnings warnings() const;
    std::vector<ScoredState> scoredStates() const;

private:
    /// The cases that have an answer, with those answers.
    template <typename Answer>
    struct AnsweredCases {
        TextCases cases;
        std::vector<Answer> answers;
    };
    using Scores = std::vector<SentenceScore>;

    /// The samples of one decoding.
    struct Decoded {
        std::string part; ///< empty for the one that was asked for, and otherwise its name as a control
        DecodingChoice choice;
        AnsweredCases<std::vector<Sample>> samples;
        double seconds = 0;
    };

    template <typename Answer>
    static AnsweredCases<Answer> answeredAmong(const TextCases& cases, std::vector<Answer> answers);

    void askForStates();
    Metric aboutStates(Metric metric, std::size_t unreadable) const;
    Metric withNoteOnStates(Metric metric) const;
    std::vector<Scores> trueScoresOf(const std::vector<Example>& examples) const;
    const AnsweredCases<Scores>& trueScores();
    /// The chosen decoding's, and then its controls'.
    const std::vector<Decoded>& decoded();
    Metric withControls(const std::function<Metric(const AnsweredCases<std::vector<Sample>>&)>& measure);
    const SentencePool& pool();

    const Predictor& predictor_;
    const RunRecord& record_;
    const Corpus& corpus_;
    const World& world_;
    SamplingOptions sampling_;
    DecodingChoice decoding_;
    const Task& task_;
    std::string layer_;
    TextCases textCases_;
    TextCases judgedCases_;
    TextCases choiceCases_;
    std::vector<Example> annotated_;
    std::vector<StateCase> stateCases_;

    StateWishes wishes_;
    bool hasAskedForStates_ = false;
    std::vector<StateCase> answeredCases_; ///< these three go together
    std::vector<State> states_;
    std::vector<ParsedState> written_;
    std::set<std::size_t> unreadable_;
    std::size_t endlessStates_ = 0;
    ReadingDoubts doubts_;
    std::vector<Decoded> decoded_;
    std::optional<AnsweredCases<Scores>> trueScores_;
    SentencePool pool_;
};

} // namespace statelens
