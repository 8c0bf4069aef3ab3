#pragma once

#include "answers/answers.h"

#include <map>

namespace statelens {

/// How a predicted fact is held against a gold one. Loose matching ignores case, articles, spacing and final
/// punctuation.
enum class Matching { Exact, Loose };

/// "exact" or "loose".
std::string nameOf(Matching matching);
/// Nothing for any other name, such as "auto".
std::optional<Matching> matchingNamed(const std::string& name);

/// Two names match loosely if this is the same for both.
std::string looseForm(std::string_view name);
/// The name itself, or its loose form.
inline std::string matchedForm(const std::string& name, Matching matching) {
    return matching == Matching::Loose ? looseForm(name) : name;
}
std::string_view withoutFinalPunctuation(std::string_view text);

/// Matches loosely by giving what a run says the spelling of the annotations, wherever the two differ in nothing else.
/// Every later comparison is then exact, so a metric, the grid and a survey cannot disagree.
class Respelling {
public:
    /// The transcript must outlive it.
    Respelling(const Transcript& transcript, std::string layer);

    void apply(StateAnswer& answer, std::size_t step) const;

private:
    const Transcript& transcript_;
    std::string layer_;
    std::map<std::string, std::string> entities_; ///< of all steps, by their loose form
};

} // namespace statelens
