#pragma once

#include "answers/prompted/prompt_kit.h"
#include "answers/served/server.h"

namespace statelens {

struct ServerSurvey {
    bool isChat = false;
    ServerTraits traits;
    std::string whyNoSamples; ///< as in Abilities
    std::string whyNoScores;
};

/// Servers pass over fields that they do not know, so this judges by their answers to a few short prompts of its own.
ServerSurvey surveyServer(const RunFolder& run, const TrainingSettings& settings, const Task& task);

} // namespace statelens
