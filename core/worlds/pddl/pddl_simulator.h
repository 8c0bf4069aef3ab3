#pragma once

#include "worlds/pddl/interpreter.h"

#include <mutex>

namespace statelens::pddl {

/// The rules must outlive it.
class PddlSimulator final : public StepwiseSimulator {
public:
    explicit PddlSimulator(const Rules& rules) : rules_(rules) {}

    std::vector<std::string> validSentences(const Transcript& transcript, std::size_t step) const override;
    std::vector<std::string> faultKinds() const override { return faultKindsOf(rules_.domain); }
    std::vector<ReplayDoubt> replay(Transcript& transcript, std::size_t first) const override;

protected:
    Opening readOpening(const Transcript& transcript) const override;
    Judgement judgeAfter(const Transcript& transcript, std::size_t step, std::string_view sentence) const override;

private:
    /// A context is judged many times in a row, and indexing its facts costs more than judging a sentence.
    struct Recent {
        State background;
        SharedState opening; ///< empty if it has no state
        std::shared_ptr<const Objects> objects;
        SharedState state;
        bool isOpening = false;
        Situation situation;
    };

    std::shared_ptr<const Recent> recentAt(const Transcript& transcript, std::size_t step) const;

    const Rules& rules_;
    mutable std::mutex mutex_;
    mutable std::shared_ptr<const Recent> recent_;
};

} // namespace statelens::pddl
