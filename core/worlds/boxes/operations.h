#pragma once

#include "worlds/boxes/shelf.h"

namespace statelens::boxes {

/// Move has both boxes, Remove only the first, and Put only the second.
struct Operation {
    std::optional<std::size_t> from;
    std::optional<std::size_t> to;
    Things things; ///< empty for "the contents"
};

std::string sentenceOf(const Operation& operation);
std::optional<Operation> operationIn(std::string_view sentence);
/// It must be possible.
void carryOut(const Operation& operation, Shelf& shelf);

} // namespace statelens::boxes
