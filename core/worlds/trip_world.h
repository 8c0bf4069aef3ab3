#pragma once

#include "worlds/generic_world.h"

namespace statelens {

/// Stories labelled with physical attributes (Storks et al. 2021). A state holds the labels of one sentence.
class TripWorld final : public GenericWorld {
public:
    explicit TripWorld(Edition edition) : GenericWorld("trip", edition) {}

    /// The value that TRIP's label stands for, such as "became broken"; empty for 0. An unknown one is an Error.
    static std::string valueOf(const std::string& attribute, int label);

protected:
    std::string phraseOf(const Fact& fact) const override;
    std::optional<Fact> parsePhrase(std::string_view phrase) const override;
};

} // namespace statelens
