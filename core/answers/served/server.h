#pragma once

#include "training/run_folder.h"

// Where a served run sends text, and whether its user has agreed to that.

namespace statelens {

/// The address under which /completions and /chat/completions lie. A bare host gets /v1.
std::string serverRoot(const std::string& address);
/// The environment variable that holds the key to be sent; empty if there is no key.
std::string keyVariableInUse(const TrainingSettings& settings);

/// A sentence that names the server, its model and the key's variable.
std::string describeDestination(const TrainingSettings& settings);
/// Sentences on how many requests a new run takes, and then measuring it on this many contexts.
std::string describeRequests(const TrainingSettings& settings, std::size_t contexts);

/// An agreement is kept in the user's own state folder, for one run folder, one server and one key variable. So a run
/// that comes from someone else has none, whatever its files say.
void agreeToServer(const RunFolder& run, const TrainingSettings& settings);
/// False for a run that asks no server.
bool awaitsAgreement(const RunFolder& run, const TrainingSettings& settings);
/// Throws an Error that says where text would go, and how to agree.
void requireAgreement(const RunFolder& run, const TrainingSettings& settings);

} // namespace statelens
