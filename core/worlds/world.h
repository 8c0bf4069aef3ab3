#pragma once

#include "corpus/corpus.h"
#include "corpus/edition.h"
#include "worlds/generation.h"
#include "worlds/simulator.h"
#include "worlds/world_files.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace statelens {

/// In a game, the player and the game take turns.
enum class SentenceKind { Plain, Command, Response };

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

/// A world is the way in which its texts and states are worded, and may have a simulator, a generator and an augmenter.
/// Threads can share one.
class World : public std::enable_shared_from_this<World> {
public:
    virtual ~World() = default;
    World(const World&) = delete;
    World& operator=(const World&) = delete;

    const std::string& name() const { return name_; }
    /// What it was read from, without the problems; null for a built-in one.
    const WorldFiles* files() const { return files_ ? &*files_ : nullptr; }
    const std::string& fingerprint() const { return fingerprint_; }
    /// It keeps a world that was read from files alive.
    std::shared_ptr<const World> shared() const;
    /// Makes the transcript one of this world's.
    void adopt(Transcript& transcript) const;

    bool hasSimulator() const { return simulator_ != nullptr; }
    bool canJudge(const Transcript& transcript, std::size_t step) const {
        return hasSimulator() && simulator_->canJudge(transcript, step);
    }
    /// The simulator's, or else those that the transcript lists.
    std::vector<std::string> validSentences(const Transcript& transcript, std::size_t step) const {
        return hasSimulator() ? simulator_->validSentences(transcript, step) : transcript.steps.at(step).valid;
    }
    int judgeVersion() const { return hasSimulator() ? simulator_->version() : 1; }
    /// These two throw an Error where the world has none.
    const Simulator& simulator() const;
    const Generator& generator() const;
    const Augmenter& augmenter() const { return *augmenter_; }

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

    /// How likely the field's usual guess is to be right about the entity, in a world that has such a baseline.
    virtual std::optional<double> chanceOfGuessing(const Transcript& transcript, std::size_t step,
                                                   const State& entityFacts) const;

protected:
    explicit World(std::string name) : name_(std::move(name)) {}

    void setFiles(WorldFiles files);

    std::unique_ptr<const Simulator> simulator_;
    std::unique_ptr<const Generator> generator_;
    std::unique_ptr<const Augmenter> augmenter_ = std::make_unique<Augmenter>();

private:
    std::string name_;
    std::optional<WorldFiles> files_;
    std::string fingerprint_; ///< of the files
};

/// The built-in worlds.
std::vector<std::string> domainNames();
/// Throws an Error that lists the domains.
const World& worldNamed(std::string_view domain, Edition edition = currentEdition);
/// A transcript's world lives for as long as the transcript, or a copy of it, does.
const World& worldOf(const Transcript& transcript, Edition edition = currentEdition);
/// Throws an Error if the corpus is empty or mixes worlds.
const World& worldOf(const Corpus& corpus, Edition edition = currentEdition);

/// The layer setting that stands for a corpus's main layer.
inline const std::string automaticLayer = "auto";
/// `layer`, unless it is automatic: then the domain's best that the corpus has, or else its only one, or else gold.
std::string resolveLayer(const Corpus& corpus, const std::string& layer);

/// Throws a UsageError that lists the corpus's layers, unless it has this one.
void requireLayer(const Corpus& corpus, const std::string& layer);

/// Every context of the corpus, in order.
std::vector<Example> examplesOf(const Corpus& corpus, const World& world);

} // namespace statelens
