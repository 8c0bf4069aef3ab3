#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace statelens::pddl {

/// A text as the judge compares it: without case, "the", punctuation at the ends of words, or extra spaces.
std::string plainForm(std::string_view text);

/// A wording such as "stack the {1} on the {2}".
class SentenceForm {
public:
    /// For each parameter its name, or nothing if the form leaves it out. The names point into the text that was read.
    using Names = std::vector<std::string_view>;

    /// Throws an Error unless each {N} is one of the parameters.
    SentenceForm(std::string text, std::size_t arity);

    const std::string& text() const { return text_; }
    bool namesEveryParameter() const;
    /// How many bytes of its own it has. Of two forms that fit a text, the longer one says more.
    std::size_t ownLength() const;
    /// An empty name is worded as "something".
    std::string filled(std::span<const std::string> names) const;
    /// The same form for texts that are in plainForm().
    SentenceForm plain() const;
    /// Each way in which the text fits, with names that `isName` takes.
    std::vector<Names> readings(std::string_view text, const std::function<bool(std::string_view)>& isName) const;

private:
    struct Search;
    void match(Search& search, std::size_t slot, std::string_view rest) const;

    std::string text_;
    std::size_t arity_;
    std::vector<std::string> pieces_; ///< round the slots, so one more than those
    std::vector<std::size_t> slots_;  ///< each one's parameter, from 0
};

} // namespace statelens::pddl
