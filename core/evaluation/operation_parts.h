#pragma once

#include "evaluation/state_metrics.h"

namespace statelens {

/// The entities that this many steps have changed so far. They are unchanged if they are as in the opening all the
/// same.
struct OperationGroup {
    bool isChanged = false;
    std::size_t operations = 0;

    auto operator<=>(const OperationGroup&) const = default;
};

/// Of a part such as "changed_2"; nothing for any other.
std::optional<OperationGroup> operationGroupOf(const std::string& part);

/// Entity accuracy for each such group, beside the world's usual guess. A world without one has no such parts.
std::vector<Metric> accuracyByOperations(const Corpus& corpus, const std::string& layer,
                                         const std::vector<StateCase>& cases, const std::vector<State>& predicted);

} // namespace statelens
