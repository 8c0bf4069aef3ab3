#include "evaluation/reading_doubts.h"

#include "text/unicode.h"

#include <algorithm>

namespace statelens {

ReadingDoubts::ReadingDoubts(const std::vector<StateCase>& cases) {
    for (const StateCase& context : cases) {
        for (const Fact& fact : context.gold) {
            attributes_.insert(fact.attribute);
        }
    }
}

void ReadingDoubts::Tally::add(const StateCase& context, const std::string& words) {
    constexpr std::size_t mostShown = 3;
    constexpr std::size_t longestShown = 200;
    if (++count <= mostShown && !words.empty()) {
        cases.push_back(concat("at step ", context.step, " of \"", context.transcript, "\" it wrote \"",
                               validUtf8(simplified(words).substr(0, longestShown)), '"'));
    }
}

void ReadingDoubts::note(const StateCase& context, const StateAnswer& answer) {
    ++answers_;
    if (answer.written.unparsablePhrases > 0) {
        (answer.isUnreadable() ? unreadable_ : partlyReadable_).add(context, answer.text.value_or(""));
    }
    const State& facts = answer.written.facts;
    const auto other =
        std::ranges::find_if(facts, [&](const Fact& fact) { return !attributes_.contains(fact.attribute); });
    if (other != facts.end()) {
        ofOtherAttributes_.add(context, other->attribute);
    }
}

Warnings ReadingDoubts::warnings() const {
    Warnings all;
    const auto warn = [&](const char* kind, const Tally& tally, const char* what) {
        addWarning(all, {kind, tally.count, concat(tally.count, " of ", answers_, " answers about the state ", what),
                         "Read them in predict's \"written\" or under States. More examples or a plainer instruction "
                         "teach a model the wording.",
                         tally.cases});
    };
    warn("unreadable_answers", unreadable_, "hold no fact that can be read, and count as wrong.");
    warn("unreadable_phrases", partlyReadable_, "hold phrases that cannot be read, which count as wrong facts.");
    warn("unknown_attributes", ofOtherAttributes_, "name an attribute that no gold state has, which counts as wrong.");
    return all;
}

} // namespace statelens
