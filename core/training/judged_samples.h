#pragma once

#include "models/learner.h"
#include "training/language_model.h"
#include "worlds/world.h"

namespace statelens {

/// A context as a model was shown it, after any variation.
struct ShownContext {
    Transcript transcript;
    std::size_t step = 0;
};

struct JudgedSample {
    TokenIds labels;
    Judgement judgement;
};

/// Samples `count` next sentences for each example at temperature 1, and judges them in its context.
std::vector<std::vector<JudgedSample>> drawJudgedSamples(const LanguageModel& language, const World& world,
                                                         std::span<const TrainingExample> examples,
                                                         std::span<const ShownContext> contexts, std::size_t count,
                                                         const Random& random, const Task& task);

/// The rejected samples, out of all.
TermLoss incoherenceOf(const std::vector<std::vector<JudgedSample>>& samples);

/// Targets whose gradient lowers the expected incoherence of one context. Each sample counts by how much better it is
/// than the others, so samples that all fare alike teach nothing.
std::vector<Target> targetsFrom(const std::vector<JudgedSample>& samples, std::size_t term);

} // namespace statelens
