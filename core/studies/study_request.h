#pragma once

#include "studies/study_data.h"

namespace statelens {

/// A study as the command line or the window's form asks for it. What is empty or 0 leaves the spec's own.
struct StudyRequest {
    std::string target; ///< a spec file or a preset
    Json spec;          ///< in place of a target
    std::string data;
    std::string dev;
    std::string test;
    std::string scale; ///< of a preset, whose own is laptop
    std::string model;
    std::string name;
    std::string keep;
    std::int64_t replicates = 0;
    std::int64_t loraRank = 0; ///< 0 leaves the study's own
    ReadOptions reading;

    std::string dataName;        ///< what the user calls the data, if that is not its files' names
    Warnings warnings;           ///< from when the data was copied into the workspace
    bool prefersOwnData = false; ///< the paths above are only for a spec that names no corpus

    bool isFile() const;
};

/// The shell commands for it, without a workspace or a place to run in. A request with its own spec must have a name.
std::string commandFor(const StudyRequest& request);

std::pair<StudySpec, StudyData> resolveStudy(const StudyRequest& request, const Task& task);

} // namespace statelens
