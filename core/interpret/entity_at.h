#pragma once

#include "corpus/corpus.h"

namespace statelens {

/// One entity at one step, as in the grid of states.
struct EntityAt {
    Example example;
    std::string entity;
};

} // namespace statelens
