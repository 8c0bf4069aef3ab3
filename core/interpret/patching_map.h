#pragma once

#include "interpret/finding.h"
#include "interpret/pair.h"

namespace statelens {

/// A single pair is drawn over its own tokens. Several are aligned by the roles of their positions, and get intervals.
/// Of several that the simulator made, those that the model does not tell apart are counted and left out.
Finding patchingMap(const LanguageModel& language, std::span<const Pair> pairs, Site site, const Task& task);

} // namespace statelens
