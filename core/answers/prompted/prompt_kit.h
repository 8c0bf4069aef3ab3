#pragma once

#include "support/json.h"
#include "training/run_folder.h"

#include <optional>

namespace statelens {

enum class Asked { State, Sentence };

struct PassageLine {
    std::string text;
    std::optional<std::string> facts; ///< that hold after it, in words
    bool isImputed = false;
};

/// A context as a prompt shows it. A scratchpad has a line for each step, and a plain prompt one for them all.
struct Passage {
    std::vector<PassageLine> lines;
    std::optional<std::string> next;
    std::string transcript; ///< these three say where an example is from
    std::size_t step = 0;
    std::uint64_t textHash = 0;
};

struct PromptWording {
    std::string instruction;
    std::string layout;
};

/// What a server was found to do.
struct ServerTraits {
    std::string model;
    bool givesLogProbabilities = false; ///< of the tokens that it writes
    bool scoresPrompts = false;
    /// What else a request needs for the server to sample at the given temperature. It is null if nothing makes it.
    Json samplingFields;
};

/// All that a prompted run keeps in place of weights.
struct PromptKit {
    bool isScratchpad = false;
    bool isChat = false;
    PromptWording ofStates;
    PromptWording ofSentences;
    std::vector<Passage> examples;
    std::size_t stateTokens = 0; ///< the most that an answer about a state may take
    std::optional<ServerTraits> server;

    /// The examples that have an answer to the question.
    std::vector<const Passage*> examplesFor(Asked asked) const;
};

void writePromptKit(const RunFolder& run, const PromptKit& kit);
PromptKit readPromptKit(const RunFolder& run);

} // namespace statelens
