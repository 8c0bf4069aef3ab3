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

std::vector<Forest::Node> TokenForest::follow(std::span<const TokenId> sequence) const {
    std::vector<Forest::Node> path;
    for (const TokenId token : sequence) {
        const auto child = children_.find({path.empty() ? Forest::noParent : path.back(), token});
        if (child == children_.end()) {
            break;
        }
        path.push_back(child->second);
    }
    return path;
}

} // namespace statelens
