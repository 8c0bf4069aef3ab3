#pragma once

#include "answers/prompted/prompted_model.h"

namespace statelens {

/// Remembers at which contexts a prompt or an answer was cut or refused, until that is reported with the figures.
class Mishaps {
public:
    void note(const PromptQuestion& question, const Fit& fit, bool cutsState = false);
    Shortfalls among(const Corpus& corpus, std::span<const Example> examples, std::size_t stateTokens) const;

private:
    enum class Kind { DroppedExamples, CutContext, CutByServer, CutState, CutSentence, Refused };
    using Place = std::pair<std::string, std::size_t>; ///< a transcript's id and a step

    std::map<Kind, std::set<Place>> places_;
    std::map<Place, std::string> refusals_;
};

} // namespace statelens
