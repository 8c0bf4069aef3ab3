#include "answers/prompted/mishaps.h"

namespace statelens {

void Mishaps::note(const PromptQuestion& question, const Fit& fit, bool cutsState) {
    const Place place{question.transcript.id, question.step};
    if (!fit.refusal.empty()) {
        places_[Kind::Refused].insert(place);
        refusals_[place] = fit.refusal;
        return;
    }
    for (const auto& [kind, happened] : {std::pair(Kind::DroppedExamples, fit.cut > 0 && question.examples() > 0),
                                         {Kind::CutContext, fit.cut > question.examples()},
                                         {Kind::CutByServer, fit.isCutByServer},
                                         {Kind::CutState, cutsState},
                                         {Kind::CutSentence, fit.cutsSentence}}) {
        if (happened) {
            places_[kind].insert(place);
        }
    }
}

Shortfalls Mishaps::among(const Corpus& corpus, std::span<const Example> examples, std::size_t stateTokens) const {
    Shortfalls found;
    std::map<Kind, std::size_t> counts;
    std::string firstRefusal;
    for (const Example& example : examples) {
        const Place place{corpus.transcripts[example.transcript].id, example.step};
        for (const auto& [kind, places] : places_) {
            if (!places.contains(place)) {
                continue;
            }
            ++counts[kind];
            if (kind == Kind::CutContext) {
                found.cutContexts.insert(example);
            } else if (kind == Kind::Refused && firstRefusal.empty()) {
                firstRefusal = concat("at step ", place.second, " of \"", place.first, "\", ", refusals_.at(place));
            }
        }
    }
    const auto warn = [&](Kind kind, const char* name, const std::string& what, const char* remedy) {
        addWarning(found.warnings,
                   {name, counts[kind], concat(counts[kind], " of ", examples.size(), " contexts ", what), remedy});
    };
    warn(Kind::DroppedExamples, "cut_examples",
         "leave no room for all of the prompt's examples, and are asked with fewer.",
         "Ask for fewer shots, or take a model of greater length.");
    warn(Kind::CutContext, "cut_contexts",
         "are too long for the model even without examples, and lose their oldest steps.",
         "Shorten or divide the transcripts.");
    warn(Kind::CutByServer, "cut_by_server", "have a prompt of more words than the server says it has read tokens.",
         "Raise the server's context length, or ask for fewer shots.");
    warn(Kind::CutState, "cut_answers",
         concat("have an answer about the state that did not end within its ", stateTokens,
                " tokens or the model's length."),
         "Read them in predict's \"written\"; if they are only long, raise answer-tokens.");
    warn(Kind::CutSentence, "cut_sentences", "have a sentence that is too long to be scored whole after the prompt.",
         "Divide such a step into several.");
    warn(Kind::Refused, "unanswered_contexts",
         concat("got no answer, and are left out of the figures: ", firstRefusal, "."),
         "Mend the cause and measure again; what was answered is not asked again.");
    return found;
}

} // namespace statelens
