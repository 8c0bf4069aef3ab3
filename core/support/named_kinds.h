#pragma once

#include "support/error.h"
#include "support/strings.h"

#include <algorithm>
#include <string>
#include <vector>

namespace statelens {

/// The member of an enumeration whose `names` are in its own order. `what` is the noun for the error, such as "site".
template <typename Kind>
Kind kindNamed(const std::vector<std::string>& names, const std::string& name, const std::string& what) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        throw UsageError(concat("there is no ", what, " \"", name, "\"; the ", what, "s are ", join(names, ", ")));
    }
    return static_cast<Kind>(found - names.begin());
}

} // namespace statelens
