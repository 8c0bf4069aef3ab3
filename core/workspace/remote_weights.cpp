#include "workspace/remote_weights.h"

#include "workspace/layout.h"
#include "workspace/stored_files.h"

namespace statelens {

std::optional<RemoteWeights> readRemoteWeights(const RunFolder& run) {
    std::optional<RemoteWeights> weights;
    if (layout::isThere(run.remoteWeights())) {
        readVersionedFile(run.remoteWeights(), stored::version, [&](const Json& json) {
            weights = {json.at("host"),  json.at("account"), json.at("path"),
                       json.at("bytes"), json.at("fetched"), json.at("final")};
        });
    }
    return weights;
}

void writeRemoteWeights(const RunFolder& run, const RemoteWeights& weights) {
    writeVersionedFile(run.remoteWeights(), stored::version,
                       {{"host", weights.host},
                        {"account", weights.account},
                        {"path", weights.path},
                        {"bytes", weights.bytes},
                        {"fetched", weights.fetchedStamp},
                        {"final", weights.isFinal}});
}

} // namespace statelens
