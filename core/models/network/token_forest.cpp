#include "models/network/token_forest.h"

namespace statelens {

Forest::Node TokenForest::add(Forest::Node parent, std::span<const TokenId> sequence) {
    for (const TokenId token : sequence) {
        const auto [child, isNew] = children_.try_emplace({parent, token}, shape_.size());
        if (isNew) {
            shape_.add(parent);
            tokens_.push_back(token);
        }
        parent = child->second;
    }
    return parent;
}

} // namespace statelens
