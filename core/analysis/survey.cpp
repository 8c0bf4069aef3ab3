#include "analysis/survey.h"

#include "corpus/state_json.h"
#include "evaluation/change_counter.h"
#include "evaluation/data_warnings.h"
#include "evaluation/state_metrics.h"
#include "support/files.h"
#include "worlds/fact_reader.h"

#include <algorithm>
#include <set>

namespace statelens {
namespace {

constexpr int surveyVersion = 2;

void holdAgainstGold(Survey& survey, const Corpus& corpus, const std::string& layer) {
    const World& world = worldOf(corpus);
    ChangeCounter counter;
    for (SurveyedContext& context : survey.contexts) {
        const Transcript& transcript = corpus.transcripts[context.example.transcript];
        if (!context.state || transcript.steps[context.example.step].state(layer) == nullptr) {
            continue;
        }
        counter.advance(world, transcript, context.example.step, layer);
        context.isScored = !counter.gold().empty() || world.stateCandidates().empty();
        const std::vector<std::string> found = wrongEntities(world, counter.gold(), context.state->facts);
        std::set<std::string> wrong(found.begin(), found.end());
        for (const std::string& entity : entitiesOf(counter.gold())) {
            context.entities.push_back({entity, wrong.erase(entity) == 0, counter.changesOf(entity)});
        }
        for (const std::string& invented : wrong) {
            context.entities.push_back({.entity = invented, .isInvented = true});
        }
    }
}

SurveyedSample surveyed(const Sample& sample) {
    if (!sample.judgement) {
        return {sample.text};
    }
    return {sample.text, sample.judgement->verdict, sample.judgement->reason, sample.judgement->fault};
}

/// A stored survey keeps the run's own answers, so what else has changed since can be worked out without the run.
void bringUpToDate(Survey& survey, const Corpus& corpus, const Json& stored) {
    const bool hasOtherJudge = stored.value("judge_version", 1) != worldOf(corpus).judgeVersion();
    const FactReader reader(corpus.transcripts, stored.at("version") == 1 ? Edition::First : currentEdition);
    for (SurveyedContext& context : survey.contexts) {
        const Transcript& transcript = corpus.transcripts[context.example.transcript];
        if (context.state) {
            context.state->facts = reader.meaningOf(std::move(context.state->facts));
        }
        for (SurveyedSample& sample : context.samples) {
            // Format 1 did not store the kinds of faults.
            if (hasOtherJudge || (sample.verdict == Verdict::Incoherent && sample.fault.empty())) {
                sample = surveyed(judgedSample(transcript, context.example.step, sample.text));
            }
        }
    }
}

std::optional<Verdict> verdictFrom(const Json& name) {
    for (const Verdict verdict : {Verdict::Coherent, Verdict::Incoherent, Verdict::Unreadable}) {
        if (name == std::string(nameOf(verdict))) {
            return verdict;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<bool> SurveyedContext::isStateRight() const {
    return !isScored ? std::nullopt
                     : std::optional(!isUnreadable && std::ranges::all_of(entities, &EntityOutcome::isRight));
}

std::optional<bool> SurveyedContext::isCoherent() const {
    if (samples.empty() || !samples.front().verdict) {
        return std::nullopt;
    }
    return 2 * std::ranges::count(samples, Verdict::Coherent, &SurveyedSample::verdict) > std::ssize(samples);
}

const SurveyedContext* Survey::find(const Example& example) const {
    const auto found = std::ranges::lower_bound(contexts, example, {}, &SurveyedContext::example);
    return found != contexts.end() && found->example == example ? &*found : nullptr;
}

LayerStates Survey::predictions() const {
    LayerStates layerStates;
    for (const SurveyedContext& context : contexts) {
        if (context.state) {
            layerStates.emplace_hint(layerStates.end(), context.example, context.state->facts);
        }
    }
    return layerStates;
}

Survey surveyRun(const Predictor& predictor, const Corpus& corpus, const std::string& split, const Task& task) {
    const RunRecord& record = predictor.record();
    requireDomainOf(record, corpus);
    std::vector<Example> examples = examplesOf(corpus, worldOf(corpus));
    std::erase_if(examples, [&](const Example& example) {
        const Transcript& transcript = corpus.transcripts[example.transcript];
        return (!split.empty() && transcript.split != split) || !canRead(record, transcript.steps[example.step]);
    });
    const bool hasStates = obstacleTo(Service::States, record).empty();
    const bool hasSamples = obstacleTo(Service::Samples, record).empty();
    const std::vector<Example> none;
    predictor.foretell({hasStates ? examples : none, hasSamples ? examples : none,
                        hasSamples ? SamplingOptions().count * examples.size() : 0},
                       task);
    const StateAnswers states =
        hasStates ? predictor.states(corpus, examples, {.probability = true}, task) : StateAnswers(examples.size());
    const auto samples =
        hasSamples ? predictor.samples(corpus, examples, {}, task) : std::vector<std::vector<Sample>>(examples.size());
    Survey survey;
    for (std::size_t index = 0; index < examples.size(); ++index) {
        SurveyedContext context{examples[index]};
        if (const std::optional<StateAnswer>& answer = states[index]) {
            context.state = {bestState(answer->entities), answer->probability};
            context.isUnreadable = answer->isUnreadable();
        }
        std::ranges::transform(samples[index], std::back_inserter(context.samples), surveyed);
        survey.contexts.push_back(std::move(context));
    }
    holdAgainstGold(survey, corpus, record.settings.layer);
    if (!examples.empty()) {
        survey.warnings =
            checkData(predictor, split.empty() ? corpus : selectSplit(corpus, split), record.settings.layer, task)
                .warnings;
    }
    return survey;
}

void writeSurvey(const std::filesystem::path& file, const Survey& survey, const Corpus& corpus) {
    Json contexts = Json::array();
    for (const SurveyedContext& context : survey.contexts) {
        Json samples = Json::array();
        for (const SurveyedSample& sample : context.samples) {
            samples.push_back(Json::array(
                {sample.text, sample.verdict ? Json(nameOf(*sample.verdict)) : Json(), sample.reason, sample.fault}));
        }
        contexts.push_back({{"transcript", corpus.transcripts[context.example.transcript].id},
                            {"step", context.example.step},
                            {"samples", samples}});
        if (context.state) {
            contexts.back().update(
                {{"facts", factsToJson(context.state->facts)},
                 {"probability", context.state->probability ? Json(*context.state->probability) : Json()}});
        }
        if (context.isUnreadable) {
            contexts.back()["unreadable"] = true;
        }
    }
    writeVersionedFile(file, surveyVersion,
                       {{"judge_version", worldOf(corpus).judgeVersion()},
                        {"warnings", toJson(survey.warnings)},
                        {"contexts", contexts}},
                       true);
}

Survey readSurvey(const std::filesystem::path& file, const Corpus& corpus, const std::string& layer) {
    const StepIndex index(corpus);
    Survey survey;
    readVersionedFile(file, surveyVersion, [&](const Json& json) {
        for (const Json& stored : json.at("contexts")) {
            const auto example = index.find(stored.at("transcript"), stored.at("step"));
            if (!example) {
                throw FileError(file, "is about other transcripts");
            }
            SurveyedContext& context = survey.contexts.emplace_back(SurveyedContext{*example});
            if (stored.contains("facts")) {
                const Json& probability = stored.at("probability");
                context.state = {factsFromJson(stored["facts"]),
                                 probability.is_null() ? std::nullopt : std::optional(probability.get<double>())};
                context.isUnreadable = stored.value("unreadable", false);
            }
            for (const Json& sample : stored.at("samples")) {
                context.samples.push_back(
                    {sample.at(0), verdictFrom(sample.at(1)), sample.at(2), sample.size() > 3 ? sample[3] : Json("")});
            }
        }
        survey.warnings = warningsIn(json);
        bringUpToDate(survey, corpus, json);
    });
    std::ranges::sort(survey.contexts, {}, &SurveyedContext::example);
    holdAgainstGold(survey, corpus, layer);
    return survey;
}

} // namespace statelens
