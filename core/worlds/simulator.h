#pragma once

#include "corpus/transcript.h"

#include <string_view>

namespace statelens {

enum class Verdict { Coherent, Incoherent, Unreadable };

/// "coherent", "incoherent" or "unreadable".
std::string_view nameOf(Verdict verdict);

struct Judgement {
    Verdict verdict = Verdict::Unreadable;
    std::string reason;
    std::optional<State> state; ///< after the sentence, where known
    /// The sentence in the simulator's own words, where it has one wording for each action.
    std::string action;
    bool attemptsChange = false; ///< a command that would change the state, unlike looking
    /// The sentence has several readings with different outcomes, and the verdict is that of the most favourable one.
    bool isAmbiguous = false;
    std::string fault; ///< of an incoherent sentence, one of the simulator's faultKinds(); empty if it is of none
};

/// Equal for two wordings of one action. Where the simulator has no wording of its own, actions differ in where they
/// lead.
inline std::pair<std::string, std::optional<State>> actionOf(const Judgement& judgement) {
    return {judgement.action, judgement.action.empty() ? judgement.state : std::nullopt};
}

enum class Strictness { Forgiving, Strict };

/// A list of valid sentences ends once it is longer than this.
inline constexpr std::size_t mostValidSentences = 5000;

/// Something that replaying a step could not do, or had to guess.
struct ReplayDoubt {
    enum class Kind { NoOpening, PartOfOpening, BrokenRule, AmbiguousStep, GuessedType };

    Kind kind = Kind::NoOpening;
    std::size_t step = 0;
    std::string detail;
};

/// A world's rules. Threads can share one.
class Simulator {
public:
    virtual ~Simulator() = default;

    /// It rises whenever a verdict can change, so that figures from an earlier judge are measured again.
    virtual int version() const { return 1; }
    /// The layer that a judgement's state belongs to.
    virtual std::string layer() const { return goldLayer; }

    /// Whether the transcript holds what judge() needs there. Otherwise that throws an Error.
    virtual bool canJudge(const Transcript& transcript, std::size_t step) const = 0;
    /// Judges the sentence as the one that follows `step`.
    virtual Judgement judge(const Transcript& transcript, std::size_t step, std::string_view sentence,
                            Strictness strictness) const = 0;
    /// One sentence for each action that can follow `step`.
    virtual std::vector<std::string> validSentences(const Transcript& transcript, std::size_t step) const = 0;
    /// Well-formed sentences that cannot follow `step`, where the world can list such.
    virtual std::vector<std::string> invalidSentences(const Transcript& transcript, std::size_t step) const {
        return transcript.steps.at(step).invalid;
    }
    virtual std::vector<std::string> faultKinds() const = 0;

    /// Gives the steps from `first` on that have no state the one that their text leads to, as far as it can.
    virtual std::vector<ReplayDoubt> replay(Transcript& transcript, std::size_t first) const = 0;
    /// Whether its transcripts are replayed whenever they are read. Published data keeps just its own annotations.
    virtual bool fillsInStates() const { return false; }
};

/// A simulator of plain sentences, each of which leads from one gold state to the next.
class StepwiseSimulator : public Simulator {
public:
    bool canJudge(const Transcript& transcript, std::size_t step) const override;
    Judgement judge(const Transcript& transcript, std::size_t step, std::string_view sentence,
                    Strictness strictness) const override;
    std::vector<ReplayDoubt> replay(Transcript& transcript, std::size_t first) const override;
    bool fillsInStates() const override { return true; }

protected:
    struct Opening {
        std::optional<State> state;
        std::string firstUnread; ///< the first words that are no fact; empty if all are
    };

    virtual Opening readOpening(const Transcript& transcript) const = 0;
    /// The step has a gold state.
    virtual Judgement judgeAfter(const Transcript& transcript, std::size_t step, std::string_view sentence) const = 0;
};

/// A kind of incoherence that is known by the words of a judge's reasons for it.
struct FaultSigns {
    std::string kind;
    std::vector<std::string> signs;
};

/// An incoherent judgement gets the first kind that has a sign in its reason.
Judgement withFaultBySigns(Judgement judgement, const std::vector<FaultSigns>& kinds);
std::vector<std::string> kindsOf(const std::vector<FaultSigns>& kinds);

} // namespace statelens
