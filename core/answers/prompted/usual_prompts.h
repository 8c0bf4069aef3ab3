#pragma once

#include "training/settings.h"

namespace statelens {

/// The settings with the usual instructions and layouts in place of "auto", and with typed \n as line breaks. Throws a
/// UsageError for a layout that cannot be filled in.
TrainingSettings withUsualPrompts(TrainingSettings settings);

} // namespace statelens
