#include "answers/served/server_survey.h"

#include "answers/served/server_client.h"
#include "answers/served/server_requests.h"

#include <set>

namespace statelens {
namespace {

constexpr std::size_t trialTokens = 12;

/// It has many likely answers, so a server that samples does not repeat itself.
Prompt trialPrompt() {
    return {"", {{"Here are ten unrelated words, chosen at random: "}}};
}

/// Servers refuse a field or a route that they lack in many ways, a failure of their own among them.
ServerReply askTentatively(const ServerClient& client, const Json& request) {
    try {
        return client.ask(request);
    } catch (const ServerFailure& failure) {
        if (failure.status != 404 && failure.status != 405 && failure.status != 500 && failure.status != 501) {
            throw;
        }
        return {.refusalStatus = failure.status, .refusal = failure.what()};
    }
}

std::string servedModelOf(const ServerClient& client, const TrainingSettings& settings) {
    if (settings.servedModel != automatic) {
        return settings.servedModel;
    }
    std::vector<std::string> names;
    try {
        names = client.models();
    } catch (const ServerFailure& failure) {
        if (failure.status != 404 && failure.status != 405 && failure.status != 501) {
            throw;
        }
    }
    if (names.size() != 1) {
        throw UsageError(concat("name the server's model with served-model; ",
                                names.empty() ? "it lists none" : "it has " + join(names, ", ").substr(0, 600)));
    }
    return names.front();
}

/// Finds the route, and whether log-probabilities come with it.
void findRoute(ServerSurvey& survey, const ServerClient& client, const std::string& format) {
    std::string refusal;
    for (const bool isChat : {true, false}) {
        if (format != automatic && (format == "chat") != isChat) {
            continue;
        }
        const ServerReply plain =
            askTentatively(client, writingRequest(survey.traits, trialPrompt(), isChat, trialTokens));
        if (plain.refusalStatus != 0) {
            refusal = refusal.empty() ? plain.refusal : refusal;
            continue;
        }
        survey.isChat = isChat;
        survey.traits.givesLogProbabilities = true;
        survey.traits.givesLogProbabilities =
            askTentatively(client, writingRequest(survey.traits, trialPrompt(), isChat, trialTokens)).scoredTokens > 0;
        return;
    }
    throw Error(concat("the server does not answer a short ", format == "chat" ? "chat" : "prompt", " for the model \"",
                       survey.traits.model, "\": ", refusal));
}

bool varies(const ServerClient& client, const ServerSurvey& survey) {
    constexpr std::uint64_t mostTries = 3;
    std::set<std::string> texts;
    const Json greedy = writingRequest(survey.traits, trialPrompt(), survey.isChat, trialTokens);
    for (std::uint64_t seed = 0; seed < mostTries && texts.size() < 2; ++seed) {
        Json request = samplingRequest(greedy, survey.traits, 1, Random(seed));
        request.erase("stop");
        const ServerReply reply = askTentatively(client, request);
        if (reply.refusalStatus != 0) {
            return false;
        }
        texts.insert(reply.text);
    }
    return texts.size() > 1;
}

void findSampling(ServerSurvey& survey, const ServerClient& client) {
    // llama.cpp and vLLM keep to the likeliest tokens unless they are told otherwise, and transformers serve samples
    // only if its generation settings say so. Others refuse both.
    const std::vector<Json> choices{Json{{"top_k", 0}, {"min_p", 0}},
                                    Json{{"generation_config", R"({"do_sample": true, "top_k": 0})"}}, Json::object()};
    for (const Json& fields : choices) {
        survey.traits.samplingFields = fields;
        if (varies(client, survey)) {
            return;
        }
    }
    survey.traits.samplingFields = nullptr;
    survey.whyNoSamples = "the server does not sample: at temperature 1 it gives the same answer for every seed";
}

} // namespace

ServerSurvey surveyServer(const RunFolder& run, const TrainingSettings& settings, const Task& task) {
    task.advance({"Finding out what the server gives"});
    const ServerClient client(run, settings, task);
    ServerSurvey survey{.traits = {servedModelOf(client, settings)}};
    findRoute(survey, client, settings.promptFormat);
    // What is left to find out is optional, and a server that fails at it would only fail again.
    TrainingSettings hasty = settings;
    hasty.retries = std::min<std::int64_t>(settings.retries, 2);
    const ServerClient briefly(run, hasty, task);
    findSampling(survey, briefly);
    if (survey.isChat) {
        survey.whyNoScores =
            "a server's chat route gives no log-probabilities for a sentence that it did not write; some "
            "servers give them with prompt-format plain";
        return survey;
    }
    // One token is written, so any further ones are the prompt's.
    const ServerReply echoed = askTentatively(briefly, scoringRequest(survey.traits, trialPrompt().plainText()));
    std::string spelled;
    for (const auto& [token, logProbability] : echoed.logProbabilities) {
        spelled += token;
    }
    survey.traits.scoresPrompts = echoed.scoredTokens > 1 && contains(spelled, "unrelated");
    if (!survey.traits.scoresPrompts) {
        survey.whyNoScores =
            "the server gives no log-probabilities for a prompt's tokens (\"echo\" with \"logprobs\"), so it "
            "cannot score a sentence";
    }
    return survey;
}

} // namespace statelens
