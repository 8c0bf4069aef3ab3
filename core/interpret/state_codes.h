#pragma once

#include "corpus/transcript.h"
#include "models/inside/vectors.h"

namespace statelens {

/// The states that probes choose among, each as the counts of the words in its values and the values' lengths. A probe
/// that has learned "green" and "red" can then name a mixture that it has never seen. Whose state it is plays no part.
class StateCodes {
public:
    /// Gives the state's number, which is new unless another entity or step had the same state.
    std::size_t add(const State& entityFacts);
    /// One for each state that was added, by its number.
    Vectors vectors() const;

private:
    using Word = std::pair<std::string, std::string>; ///< an attribute, and a word of its value

    std::map<State, std::size_t> numbers_;
    std::map<Word, std::size_t> dimensions_;
    std::vector<std::vector<std::size_t>> dimensionsOfState_;
};

} // namespace statelens
