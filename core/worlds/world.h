#pragma once

#include "corpus/corpus.h"
#include "corpus/edition.h"
#include "support/random.h"

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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
};

/// Equal for two wordings of one action. Where the simulator has no wording of its own, actions differ in where they
/// lead.
inline std::pair<std::string, std::optional<State>> actionOf(const Judgement& judgement) {
    return {judgement.action, judgement.action.empty() ? judgement.state : std::nullopt};
}

/// In a game, the player and the game take turns.
enum class SentenceKind { Plain, Command, Response };

enum class Strictness { Forgiving, Strict };

struct StateCandidate {
    std::string phrase; ///< as statePhrases() words it
    State facts;        ///< canonical
};

struct EntityCandidates {
    std::string entity;
    std::vector<StateCandidate> candidates;
};

struct ParsedState {
    State facts; ///< canonical
    std::size_t unparsablePhrases = 0;
};

/// Bytes of a step's text.
struct TextSpan {
    std::size_t begin = 0;
    std::size_t length = 0;

    bool operator==(const TextSpan&) const = default;
};

/// A kind of incoherence, known by the words of the judge's reasons for it.
struct FaultKind {
    std::string name;
    std::vector<std::string> signs;
};

/// Makes a transcript with gold states and this many sentences after its opening.
using Recombiner = std::function<Transcript(std::size_t sentences, Random& random)>;

/// A domain's rules. Implementations hold no mutable state, so threads can share them.
class World {
public:
    virtual ~World() = default;

    virtual std::string name() const = 0;

    /// The steps at which a context that is trained on or evaluated ends.
    virtual std::vector<std::size_t> contextSteps(const Transcript& transcript) const = 0;
    /// What a model reads: steps 0 to `step`.
    std::string contextText(const Transcript& transcript, std::size_t step) const {
        return textOfSteps(transcript, 0, step);
    }
    virtual std::string textOfSteps(const Transcript& transcript, std::size_t first, std::size_t last) const = 0;

    /// A state in words, in the domain's fixed order. Its text is these phrases joined by phraseDelimiter() and a
    /// space.
    virtual std::vector<std::string> statePhrases(const State& state) const = 0;
    virtual std::string phraseDelimiter() const = 0;
    /// The inverse, for phrases in any order.
    virtual ParsedState parseState(std::string_view text) const = 0;
    /// The form in which states are compared: without what their wording leaves out, such as a beaker's layer order.
    virtual State canonical(const State& state) const = 0;
    /// Throws an Error that names the first fact that this domain cannot have.
    virtual void checkState(const State& state) const;
    /// Whether one entity's facts say that it holds nothing.
    virtual bool isEmpty(const State& entityFacts) const = 0;
    /// Every state of every entity, in the fixed order; or nothing where states cannot be listed.
    virtual const std::vector<EntityCandidates>& stateCandidates() const;

    /// The layers that are learned and shown unless the user names one, best first.
    virtual std::vector<std::string> mainLayers() const;
    /// Whether a reader knows of the entity without the text's naming it.
    virtual bool isImplied(const std::string& entity) const;

    /// What the text calls the entity, such as "the first beaker".
    std::string nameInText(const std::string& entity) const;
    /// Where a step speaks of the entity.
    virtual std::vector<TextSpan> mentions(const Transcript& transcript, std::size_t step,
                                           const std::string& entity) const;

    /// Of the sentence that follows `step`.
    virtual SentenceKind kindAfter(const Transcript& transcript, std::size_t step) const;
    /// How many tokens a sample may take.
    virtual std::size_t longestSentence() const;

    /// Whether the transcript holds what judge() needs there. Otherwise that throws an Error.
    virtual bool canJudge(const Transcript& transcript, std::size_t step) const;
    /// It rises whenever a verdict can change, so that figures from an earlier judge are measured again.
    virtual int judgeVersion() const { return 1; }
    /// The layer that a judgement's state belongs to.
    virtual std::string simulatedLayer() const;
    /// Judges the sentence as the one that follows `step`.
    virtual Judgement judge(const Transcript& transcript, std::size_t step, std::string_view sentence,
                            Strictness strictness) const;
    /// One sentence for each action that can follow `step`.
    virtual std::vector<std::string> validSentences(const Transcript& transcript, std::size_t step) const;
    /// Well-formed sentences that cannot follow `step`, where the domain can list such.
    virtual std::vector<std::string> invalidSentences(const Transcript& transcript, std::size_t step) const;

    /// A reason belongs to the first kind that has one of its signs.
    virtual std::vector<FaultKind> faultKinds() const;
    /// Gives the steps from `first` on, which have no states, those that the simulator makes of their text.
    virtual void replay(Transcript& transcript, std::size_t first) const;

    /// A new transcript with gold states and no id, or an Error where the domain has no generator.
    virtual Transcript generate(Random& random) const;
    /// The same wording in a slightly different world, with states to match and the same annotated steps.
    virtual Transcript vary(const Transcript& transcript, Random& random) const;
    /// Whether the simulator can carry a corpus's sentences out in new situations. Otherwise recombiner() throws.
    virtual bool canRecombine() const { return false; }
    /// It uses only the sentences within or next after these contexts.
    virtual Recombiner recombiner(const Corpus& corpus, std::span<const Example> contexts) const;
};

std::vector<std::string> domainNames();
/// Throws an Error that lists the domains.
const World& worldNamed(std::string_view domain, Edition edition = currentEdition);
/// Throws an Error if the corpus is empty or mixes domains.
const World& worldOf(const Corpus& corpus);

/// The layer setting that stands for a corpus's main layer.
inline const std::string automaticLayer = "auto";
/// `layer`, unless it is automatic: then the domain's best that the corpus has, or else its only one, or else gold.
std::string resolveLayer(const Corpus& corpus, const std::string& layer);

/// Throws a UsageError that lists the corpus's layers, unless it has this one.
void requireLayer(const Corpus& corpus, const std::string& layer);

/// Every context of the corpus, in order.
std::vector<Example> examplesOf(const Corpus& corpus, const World& world);
/// Transcript i depends only on the seed and i, so a longer corpus extends a shorter one.
std::vector<Transcript> generateTranscripts(const World& world, std::size_t count, std::uint64_t seed);

} // namespace statelens
