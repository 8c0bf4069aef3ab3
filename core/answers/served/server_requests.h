#pragma once

#include "answers/prompted/prompt.h"

// The bodies of requests in the OpenAI protocol.

namespace statelens {

/// For the greedy answer.
Json writingRequest(const ServerTraits& server, const Prompt& prompt, bool isChat, std::size_t maxTokens);
/// The same request for a sample instead.
Json samplingRequest(Json request, const ServerTraits& server, double temperature, Random stream);
/// For the log-probability of each token of the text.
Json scoringRequest(const ServerTraits& server, const std::string& text);

} // namespace statelens
