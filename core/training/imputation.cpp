#include "training/imputation.h"

#include "support/files.h"
#include "training/sources.h"
#include "training/trivial_states.h"

#include <algorithm>

namespace statelens {
namespace {

constexpr int roundVersion = 1;
constexpr std::size_t examplesAtOnce = 16;

/// An untrained decoder would write on to the model's limit; no state is much longer than the annotated ones.
std::size_t longestState(const TrainingData& data, const TokenCodec& codec) {
    std::size_t longest = 8;
    for (const TrainingItem& item : data.train.items) {
        if (item.annotated) {
            longest = std::max(
                longest,
                codec.tokenizer().encodePlain(stateText(*data.world, stateOf(data.train, item, data.layer))).size());
        }
    }
    return std::min(longest + longest / 2, codec.targetLength() - 2);
}

struct Imputer {
    std::vector<ImputedState> impute(std::span<const Example> examples) const {
        const World& world = *data.world;
        const auto transcriptOf = [&](std::size_t index) -> const Transcript& {
            return data.train.corpus.transcripts[examples[index].transcript];
        };
        const auto contextOf = [&](std::size_t index) {
            return visibleContext(world, transcriptOf(index), examples[index].step, language.codec);
        };
        std::vector<TokenIds> contexts;
        std::vector<GenerationRequest> requests;
        for (std::size_t index = 0; index < examples.size(); ++index) {
            contexts.push_back(language.codec.source(contextOf(index)));
            for (std::size_t draw = 0; draw < candidates; ++draw) {
                requests.push_back({index, language.codec.opening(),
                                    random.fork(transcriptOf(index).id).fork(examples[index].step).fork(draw)});
            }
        }
        const DecodingOptions ofStates{.decoder = DecoderRole::State, .stop = stop};
        const Contexts encodings = language.model.read(contexts, stop);
        std::vector<TokenIds> labels =
            language.model.generate(encodings, requests, {1, maxTokens, {language.codec.closing()}}, ofStates);

        std::vector<ImputedState> states(examples.size());
        std::vector<CandidateSet> stateSets;
        std::vector<CandidateSet> nextSets;
        std::vector<TokenIds> nexts(examples.size());
        std::vector<TokenIds> withStates;
        for (std::size_t index = 0; index < examples.size(); ++index) {
            const std::size_t step = examples[index].step;
            states[index] = {transcriptOf(index).id, step};
            nexts[index] = scorer.codec.textTarget(*nextSentenceOf(transcriptOf(index), step));
            const auto drawn = std::span(labels).subspan(index * candidates, candidates);
            for (TokenIds& sample : drawn) {
                sample = joined(language.codec.opening(), sample);
                const std::string& text =
                    states[index].candidates.emplace_back(StateCandidateScore{language.codec.decode(sample)}).text;
                nextSets.push_back({withStates.size(), {}, std::span(&nexts[index], 1)});
                withStates.push_back(scorer.codec.source(contextAndState(contextOf(index), text)));
            }
            stateSets.push_back({index, {}, drawn});
        }
        const auto stateScores = language.model.score(encodings, stateSets, ofStates);
        const auto nextScores = scorer.model.score(scorer.model.read(withStates, stop), nextSets, {.stop = stop});
        for (std::size_t index = 0; index < states.size(); ++index) {
            auto& scored = states[index].candidates;
            for (std::size_t draw = 0; draw < candidates; ++draw) {
                scored[draw].stateLogProbability = stateScores[index][draw];
                scored[draw].nextLogProbability = nextScores[index * candidates + draw].front();
            }
            const auto total = [](const StateCandidateScore& one) {
                return one.stateLogProbability + one.nextLogProbability;
            };
            states[index].chosen = std::ranges::max_element(scored, {}, total) - scored.begin();
            states[index].labels = labels[index * candidates + states[index].chosen];
        }
        return states;
    }

    const TrainingData& data;
    const LanguageModel& language;
    const LanguageModel& scorer;
    std::size_t candidates;
    std::size_t maxTokens;
    Random random;
    std::stop_token stop;
};

void measure(ImputationRound& round, const TrainingData& data, const std::vector<Example>& examples) {
    for (std::size_t index = 0; index < examples.size(); ++index) {
        const Step& step = data.train.corpus.transcripts[examples[index].transcript].steps[examples[index].step];
        if (const State* gold = step.state(data.layer)) {
            const ImputedState& imputed = round.states[index];
            const double f1 =
                f1Of(data.world->canonical(*gold), data.world->parseState(imputed.candidates[imputed.chosen].text));
            ++round.measured;
            round.factF1 += f1;
            round.exactShare += f1 == 1 ? 1 : 0;
        }
    }
    for (double* sum : {&round.factF1, &round.exactShare}) {
        *sum /= static_cast<double>(std::max<std::size_t>(1, round.measured));
    }
}

} // namespace

ImputationRound imputeStates(const TrainingData& data, const LanguageModel& language, const LanguageModel& scorer,
                             std::size_t candidates, Random random, const Task& task) {
    std::vector<Example> examples;
    for (const TrainingItem& item : data.train.items) {
        if (!item.annotated) {
            examples.push_back(item.example);
        }
    }
    const Imputer imputer{data, language, scorer, candidates, longestState(data, language.codec), random, task.stop};
    ImputationRound round;
    while (round.states.size() < examples.size()) {
        task.advance({"Imputing states", std::ssize(round.states), std::ssize(examples)});
        const auto rest = std::span(examples).subspan(round.states.size());
        language.model.withinMemory(task, [&] {
            const std::size_t count = std::min(language.model.atOnce(examplesAtOnce), rest.size());
            std::ranges::move(imputer.impute(rest.first(count)), std::back_inserter(round.states));
        });
    }
    measure(round, data, examples);
    return round;
}

void writeRound(const std::filesystem::path& file, const ImputationRound& round) {
    Json json{{"measured", round.measured},
              {"fact_f1", round.factF1},
              {"exact", round.exactShare},
              {"states", Json::array()}};
    for (const ImputedState& state : round.states) {
        Json candidates = Json::array();
        for (const StateCandidateScore& one : state.candidates) {
            candidates.push_back({{"text", one.text},
                                  {"state_logprob", one.stateLogProbability},
                                  {"next_logprob", one.nextLogProbability}});
        }
        json["states"].push_back({{"transcript", state.transcript},
                                  {"step", state.step},
                                  {"candidates", candidates},
                                  {"chosen", state.chosen},
                                  {"ids", state.labels}});
    }
    writeVersionedFile(file, roundVersion, json, true);
}

ImputationRound readRound(const std::filesystem::path& file) {
    ImputationRound round;
    readVersionedFile(file, roundVersion, [&](const Json& json) {
        round = {{}, json.at("measured"), json.at("fact_f1"), json.at("exact")};
        for (const Json& state : json.at("states")) {
            round.states.push_back({state.at("transcript"), state.at("step"), {}, state.at("chosen"), state.at("ids")});
            for (const Json& one : state.at("candidates")) {
                round.states.back().candidates.push_back(
                    {one.at("text"), one.at("state_logprob"), one.at("next_logprob")});
            }
        }
    });
    return round;
}

} // namespace statelens
