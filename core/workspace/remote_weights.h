#pragma once

#include "training/run_folder.h"

namespace statelens {

/// The note in a run folder that is a copy of one on a host. Its weights stay there until they are asked for.
struct RemoteWeights {
    Json host = Json::object(); ///< as a launch stores it
    std::string account;        ///< that launched the run
    std::string path;           ///< of the run, in StateLens's folder there
    std::uint64_t bytes = 0;    ///< 0 while the host has no weights
    std::string fetchedStamp;   ///< tells which saving of the weights was fetched, if any was
    bool isFinal = false;       ///< The fetched weights are those that the run ended with.

    bool operator==(const RemoteWeights&) const = default;
};

/// Nothing for a run that was trained on this machine.
std::optional<RemoteWeights> readRemoteWeights(const RunFolder& run);
void writeRemoteWeights(const RunFolder& run, const RemoteWeights& weights);

} // namespace statelens
