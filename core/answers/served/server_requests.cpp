#include "answers/served/server_requests.h"

namespace statelens {

Json writingRequest(const ServerTraits& server, const Prompt& prompt, bool isChat, std::size_t maxTokens) {
    Json request{{"model", server.model}, {"max_tokens", maxTokens}, {"temperature", 0}};
    if (isChat) {
        request["messages"] = toJson(prompt.messages());
    } else {
        request["prompt"] = prompt.plainText();
        request["stop"] = Json::array({"\n"});
    }
    if (server.givesLogProbabilities) {
        request["logprobs"] = isChat ? Json(true) : Json(1);
    }
    return request;
}

Json samplingRequest(Json request, const ServerTraits& server, double temperature, Random stream) {
    request.erase("logprobs");
    if (temperature > 0) {
        // Some servers take a seed of 31 bits at most.
        request.update({{"temperature", temperature}, {"top_p", 1}, {"seed", stream.next() >> 33}});
        request.update(server.samplingFields);
    }
    return request;
}

Json scoringRequest(const ServerTraits& server, const std::string& text) {
    return {{"model", server.model}, {"prompt", text}, {"max_tokens", 1},
            {"temperature", 0},      {"echo", true},   {"logprobs", 1}};
}

} // namespace statelens
