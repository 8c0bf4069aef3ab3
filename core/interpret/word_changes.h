#pragma once

#include "support/task.h"
#include "worlds/world.h"

#include <set>

namespace statelens {

/// One word of one step, and another in its place.
struct WordChange {
    std::size_t step = 0;
    std::size_t word = 0; ///< its place among the step's words
    std::string from;
    std::string to;
    std::string text; ///< the step with the other word
};

/// Proposes words that can stand in for one another: those that a corpus has between the same two neighbours. It knows
/// no grammar, so it serves any world, and the simulator has the last word.
class WordChanges {
public:
    WordChanges(const Corpus& corpus, const Task& task);

    /// The sentences that the simulator lists at that place count as part of the corpus.
    std::vector<WordChange> at(const Transcript& transcript, std::size_t step) const;

private:
    using WordsBetween = std::map<std::pair<std::string, std::string>, std::set<std::string>>;

    static void learn(WordsBetween& known, const std::string& sentence);

    WordsBetween wordsBetween_;
};

/// The transcript up to `lastStep` with the change, and with the states that the simulator gives from the changed step
/// on. Nothing if a step then breaks a rule or can be read in two ways.
std::optional<Transcript> replayedWith(const Transcript& transcript, const WordChange& change, std::size_t lastStep);

} // namespace statelens
