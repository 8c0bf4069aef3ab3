#include "training/method.h"

#include "support/error.h"

#include <algorithm>

namespace statelens {

const MethodTerm* Method::stateTerm() const {
    const auto found = std::ranges::find_if(terms, [](const MethodTerm& term) {
        return term.target != TargetKind::Context && term.target != TargetKind::NextSentence;
    });
    return found == terms.end() ? nullptr : &*found;
}

bool Method::teachesText() const {
    return std::ranges::any_of(terms, [](const MethodTerm& term) {
        return term.target == TargetKind::NextSentence || term.target == TargetKind::SometimesStateThenNext;
    });
}

bool Method::usesMarkers() const {
    return stateTerm() != nullptr && stateTerm()->target >= TargetKind::MarkedState;
}

const std::vector<Method>& methods() {
    static const std::vector<MethodTerm> both{{"text", TargetKind::NextSentence}, {"state", TargetKind::State}};
    static const std::vector<Method> all{
        {.name = "denoise",
         .summary = "Restore a context with 15% of its tokens masked; stands in for pre-training",
         .source = SourceKind::MaskedContext,
         .terms = {{"denoise", TargetKind::Context}}},
        {.name = "text", .summary = "Predict the next sentence", .terms = {{"text", TargetKind::NextSentence}}},
        {.name = "probe",
         .summary = "Decode the state from a frozen encoder",
         .terms = {{"state", TargetKind::State, DecoderRole::State}},
         .freezesEncoder = true,
         .noticeWithoutParent = "This probe reads an encoder that no run has trained, which makes it a control. To "
                                "probe a run, start from that run."},
        {.name = "linear-probe",
         .summary = "Choose each entity's state by a bilinear score on a frozen encoder",
         .terms = {{"state", TargetKind::EntityStates}},
         .freezesEncoder = true,
         .noticeWithoutParent =
             "This probe reads an encoder that no run has trained. To probe a run, start from that run."},
        {.name = "upper-bound",
         .summary = "Train encoder and decoder to write the state",
         .terms = {{"state", TargetKind::State}}},
        {.name = "state-to-text",
         .summary = "Predict the next sentence from the state alone",
         .source = SourceKind::State,
         .terms = {{"text", TargetKind::NextSentence}}},
        {.name = "both-to-text",
         .summary = "Predict the next sentence from the context and the state",
         .source = SourceKind::ContextAndState,
         .terms = {{"text", TargetKind::NextSentence}}},
        {.name = "auxiliary",
         .summary = "Predict the next sentence, and the state with a second decoder",
         .terms = {{"text", TargetKind::NextSentence}, {"state", TargetKind::State, DecoderRole::State}},
         .continues = "text",
         .noticeWithoutParent = "The paper starts auxiliary supervision from a converged text run. This run learns "
                                "both losses from the start."},
        {.name = "latent",
         .summary = "As auxiliary, and impute the states of unannotated examples in rounds",
         .terms = {{"text", TargetKind::NextSentence}, {"state", TargetKind::State, DecoderRole::State}},
         .imputesStates = true,
         .continues = "auxiliary",
         .noticeWithoutParent = "The paper starts latent supervision from an auxiliary run. This run imputes its first "
                                "states with an untrained decoder."},
        {.name = "multitask",
         .summary = "One decoder writes the state or the next sentence",
         .terms = {{"text", TargetKind::NextSentence, DecoderRole::Main, TermWeight::OneMinusStateWeight},
                   {"state", TargetKind::MarkedState, DecoderRole::Main, TermWeight::StateWeight}}},
        {.name = "ras",
         .summary = "Sometimes write the state before the next sentence",
         .terms = {{"joint", TargetKind::SometimesStateThenNext}}},
        {.name = "prompt",
         .summary = "Train nothing, and ask a model with an instruction and examples",
         .terms = both,
         .kind = MethodKind::Prompted},
        {.name = "scratchpad",
         .summary = "As prompt, and the model writes the known facts before each sentence",
         .terms = both,
         .kind = MethodKind::Prompted,
         .usesScratchpad = true},
        {.name = "latent-scratchpad",
         .summary = "As scratchpad, and the model fills in the facts of the prompt's unannotated examples",
         .terms = both,
         .kind = MethodKind::Prompted,
         .usesScratchpad = true,
         .imputesExamples = true},
        {.name = "imported",
         .summary = "Take answers that were made elsewhere, from the file that is given as the model",
         .terms = both,
         .kind = MethodKind::Imported},
    };
    return all;
}

std::vector<std::string> methodNames() {
    std::vector<std::string> names;
    std::ranges::transform(methods(), std::back_inserter(names), &Method::name);
    return names;
}

std::vector<std::string> trainingMethodNames() {
    std::vector<std::string> names = methodNames();
    std::erase_if(names, [](const std::string& name) { return !methodNamed(name).trains(); });
    return names;
}

const Method& methodNamed(const std::string& name) {
    const auto found = std::ranges::find(methods(), name, &Method::name);
    if (found == methods().end()) {
        throw UsageError(concat("method must be one of ", join(methodNames(), ", "), ", not \"", name, "\""));
    }
    return *found;
}

} // namespace statelens
