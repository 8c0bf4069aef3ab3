#pragma once

#include "workspace/workspace.h"

namespace statelens {

/// Unpacks the example that is built into the programs. A workspace that is the example already stays as it is, with
/// whatever its user has changed. A folder that holds anything else is refused.
void unpackExample(const Workspace& workspace, const Task& task = {});

} // namespace statelens
