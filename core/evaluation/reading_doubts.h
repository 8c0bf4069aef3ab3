#pragma once

#include "answers/answers.h"
#include "evaluation/state_metrics.h"

namespace statelens {

/// Counts the answers that may be wrong only in their wording, since a low figure then says little about the model.
class ReadingDoubts {
public:
    explicit ReadingDoubts(const std::vector<StateCase>& cases);

    void note(const StateCase& context, const StateAnswer& answer);
    Warnings warnings() const;

private:
    struct Tally {
        void add(const StateCase& context, const std::string& words);

        std::size_t count = 0;
        std::vector<std::string> cases;
    };

    std::set<std::string> attributes_; ///< that any gold state has
    std::size_t answers_ = 0;
    Tally unreadable_;
    Tally partlyReadable_;
    Tally ofOtherAttributes_;
};

} // namespace statelens
