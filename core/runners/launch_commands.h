#pragma once

#include "runners/launch.h"
#include "studies/study_request.h"

namespace statelens {

/// The flags that choose this launch, each with a space before it. There are none for this process.
std::string launchFlags(const Launch& launch);

/// The shell commands that do what the window's form would. A request with its own spec must have a name.
std::string studyCommandLine(const StudyRequest& request, const Launch& launch, const std::filesystem::path& workspace);

} // namespace statelens
