#pragma once

#include "worlds/simulator.h"

namespace statelens::boxes {

class BoxesSimulator final : public StepwiseSimulator {
public:
    /// A Put is listed for single nouns only, since any few of those that lie in no box could be put in.
    std::vector<std::string> validSentences(const Transcript& transcript, std::size_t step) const override;
    std::vector<std::string> faultKinds() const override;

protected:
    Opening readOpening(const Transcript& transcript) const override;
    Judgement judgeAfter(const Transcript& transcript, std::size_t step, std::string_view sentence) const override;
};

} // namespace statelens::boxes
