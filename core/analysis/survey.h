#pragma once

#include "analysis/layer_states.h"
#include "answers/predictor.h"

namespace statelens {

struct SurveyedSample {
    std::string text;
    std::optional<Verdict> verdict; ///< absent where the context cannot be judged
    std::string reason;
    std::string fault; ///< as in Judgement
};

struct EntityOutcome {
    std::string entity;
    bool isRight = false;
    std::size_t changes = 0; ///< of its gold state, from the opening up to this step
    bool isInvented = false; ///< only the prediction has it
};

struct SurveyedContext {
    Example example;
    std::optional<StateAlternative> state; ///< absent if the run gives none
    std::vector<SurveyedSample> samples;
    std::vector<EntityOutcome> entities; ///< those of the gold state, and invented ones
    bool isScored = false;               ///< it has a prediction and a gold state
    bool isUnreadable = false;           ///< as in StateAnswer

    /// Whether all entities are, as in world_accuracy. Nothing where it is not scored.
    std::optional<bool> isStateRight() const;
    /// Whether most samples are. Nothing where none is judged.
    std::optional<bool> isCoherent() const;
};

/// A run's state and samples for every context of a split, in the corpus's order.
struct Survey {
    std::vector<SurveyedContext> contexts;
    Warnings warnings;

    const SurveyedContext* find(const Example& example) const;
    LayerStates predictions() const;
};

/// An empty `split` is the whole corpus. The samples are those that `evaluate` draws by default.
Survey surveyRun(const Predictor& predictor, const Corpus& corpus, const std::string& split, const Task& task);

void writeSurvey(const std::filesystem::path& file, const Survey& survey, const Corpus& corpus);
/// `layer` is the one that the run learned. Samples that an earlier judge has judged are judged again.
Survey readSurvey(const std::filesystem::path& file, const Corpus& corpus, const std::string& layer);

} // namespace statelens
