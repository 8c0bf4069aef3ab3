#pragma once

#include "runners/slurm_script.h"
#include "studies/study_request.h"

namespace statelens {

/// Where a study runs.
struct Launch {
    enum class Place { Here, Background, Slurm };
    Place place = Place::Here;
    SlurmOptions slurm;
};

/// The shell commands that do what the window's form would. A request with its own spec must have a name.
std::string studyCommandLine(const StudyRequest& request, const Launch& launch, const std::filesystem::path& workspace);

} // namespace statelens
