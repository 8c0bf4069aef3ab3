#pragma once

#include "models/learner.h"
#include "training/judged_samples.h"
#include "training/method.h"
#include "training/probe_questions.h"
#include "training/token_codec.h"
#include "training/training_data.h"

namespace statelens {

/// Turns a method and its data into sources and targets. A batch depends only on the settings and its step, so a
/// resumed run needs no position in the data.
class TrainingBatches {
public:
    /// The arguments must outlive the object.
    TrainingBatches(const TrainingSettings& settings, const TrainingData& data, const TokenCodec& codec);

    /// The method's terms, and any that only the dev loss reports.
    const std::vector<std::string>& termNames() const { return termNames_; }
    const std::vector<LossTerm>& lossTerms() const { return lossTerms_; }

    /// The place of incoherence among them, where the run learns or selects by the judge.
    std::optional<std::size_t> judgedTerm() const { return judgedTerm_; }

    std::int64_t stepsPerEpoch() const;
    /// `step` counts from 0. `shown` gains each example's context.
    std::vector<TrainingExample> batch(std::int64_t step, std::vector<ShownContext>* shown = nullptr);
    /// Up to `count` of the dev items, from `first` on.
    std::vector<TrainingExample> devExamples(std::size_t first, std::size_t count) const;
    std::vector<ShownContext> devContexts(std::size_t first, std::size_t count) const;

    /// The state targets of the unannotated training items, in their order.
    void setImputed(std::vector<TokenIds> labels);
    /// Only for a linear probe.
    const std::optional<ProbeQuestions>& questions() const { return questions_; }

private:
    void addTerm(const MethodTerm& term, double weight);
    Random variationOf(const TrainingItem& item, const Random& ofExample) const;
    TrainingExample givenExample(const TrainingItem& item, const Random& random,
                                 std::vector<ShownContext>* shown) const;
    TrainingExample imputedExample(const TrainingItem& item, const TokenIds& labels, const Random& random) const;
    /// A copy of the item's transcript that can be altered, and the item's step in it.
    ShownContext copyFor(const DataSplit& split, const TrainingItem& item) const;
    /// The same as the settings vary or replace it, if they do.
    std::optional<ShownContext> altered(const TrainingItem& item, const Random& random) const;
    /// `state` is null where the example has none.
    TrainingExample exampleOf(const Transcript& transcript, std::size_t step, const State* state, std::size_t termCount,
                              Random random) const;
    std::optional<TokenIds> targetOf(TargetKind kind, const std::string* next, const State* state,
                                     Random& random) const;

    const TrainingSettings& settings_;
    const TrainingData& data_;
    const TokenCodec& codec_;
    const Method& method_;
    std::vector<std::string> termNames_;
    std::vector<LossTerm> lossTerms_;
    std::vector<TargetKind> targetKinds_;
    std::optional<std::size_t> judgedTerm_;
    std::int64_t orderedEpoch_ = -1;
    std::vector<std::size_t> order_;
    std::map<std::size_t, TokenIds> imputed_; ///< by item
    std::optional<ProbeQuestions> questions_;
    Recombiner recombiner_;
};

} // namespace statelens
