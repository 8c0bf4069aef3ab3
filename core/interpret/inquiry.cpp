#include "interpret/inquiry.h"

#include "corpus/splits.h"
#include "evaluation/data_warnings.h"
#include "interpret/lens.h"
#include "interpret/patching_map.h"
#include "interpret/probe_map.h"
#include "interpret/sweep.h"
#include "support/hash.h"

namespace statelens {
namespace {

const EntityAt& cellOf(const Inquiry& inquiry) {
    if (!inquiry.cell) {
        throw UsageError("the lens and steering are about one cell, so name a transcript, a step and an entity");
    }
    return *inquiry.cell;
}

Finding patchCell(const Predictor& predictor, const Corpus& corpus, const Inquiry& inquiry, const Task& task) {
    const EntityAt& cell = cellOf(inquiry);
    const std::vector<JudgedPair> pairs =
        pairsOfCell(predictor, corpus, cell.example, cell.entity, pairsOfferedForCell, inquiry.seed, task);
    if (pairs.empty()) {
        throw Error(concat("no single word gives \"", cell.entity, "\" another state at step ", cell.example.step,
                           " in as many tokens and within the rules; give a pair of your own instead"));
    }
    if (inquiry.pair >= pairs.size()) {
        throw UsageError(concat("this cell has only ", pairs.size(), " pairs"));
    }
    return patchingMap(predictor.opened().language, {&pairs[inquiry.pair].pair, 1}, inquiry.site, task);
}

Finding patchCorpus(const Predictor& predictor, const Corpus& corpus, const Inquiry& inquiry, const Task& task) {
    const PairDraw draw = pairsOfCorpus(predictor, corpus, inquiry.sweptEntity, inquiry.mostPairs, inquiry.seed, task);
    if (draw.pairs.empty()) {
        throw Error("no transcript gives a minimal pair; give pairs of your own instead");
    }
    Finding finding = patchingMap(predictor.opened().language, draw.pairs, inquiry.site, task);
    addWarnings(finding.warnings, draw.warnings);
    return finding;
}

Finding patchGivenPairs(const Predictor& predictor, const Inquiry& inquiry, const Task& task) {
    const LanguageModel& language = predictor.opened().language;
    std::vector<Pair> pairs;
    for (const PairTexts& texts : inquiry.givenPairs) {
        try {
            pairs.push_back(givenPair(language, texts));
        } catch (const Error& failure) {
            throw Error(concat("pair ", pairs.size() + 1, ": ", failure.what()));
        }
    }
    return patchingMap(language, pairs, inquiry.site, task);
}

Finding findingOf(const Predictor& predictor, const Corpus& corpus, const Inquiry& inquiry, const std::string& layer,
                  const Task& task) {
    constexpr std::uint64_t megabyte = 1'000'000;
    const ProbeWishes probing{layer, inquiry.takesTrivial, inquiry.mostCases, inquiry.mostMegabytes * megabyte,
                              inquiry.seed};
    switch (inquiry.tool) {
    case Tool::Patching:
        return inquiry.cell ? patchCell(predictor, corpus, inquiry, task)
                            : patchCorpus(predictor, corpus, inquiry, task);
    case Tool::Probes:
        return probeMap(predictor.opened(), predictor.world(), corpus, probing, task);
    case Tool::Lens:
        return lens(predictor, corpus, cellOf(inquiry), layer, task);
    case Tool::Steering:
        break;
    }
    return steer(predictor, corpus, cellOf(inquiry), inquiry.steering, probing, task);
}

/// It changes with any text, group or state of the layer, and with the world's rules.
std::string fingerprintOf(const Corpus& corpus, const std::string& layer) {
    std::string hashes = worldOf(corpus).fingerprint();
    for (const Transcript& transcript : corpus.transcripts) {
        std::string content = concat(transcript.id, "\t", transcript.group, "\t", textHash(transcript));
        for (const Step& step : transcript.steps) {
            content += '\n';
            const State* state = step.state(layer);
            for (const Fact& fact : state != nullptr ? *state : State()) {
                content.append(fact.entity).append("\t").append(fact.attribute).append("\t").append(fact.value) += '\t';
            }
        }
        hashes += sha256(content);
    }
    return sha256(hashes);
}

} // namespace

std::vector<std::string> toolNames() {
    return {"patching", "probes", "lens", "steering"};
}

std::string layerToInspect(const RunRecord& record, const Corpus& corpus) {
    const bool hasOwn = std::ranges::count(layersOf(corpus), record.settings.layer) > 0;
    return hasOwn ? record.settings.layer : resolveLayer(corpus, automaticLayer);
}

void requireCell(const Corpus& corpus, const EntityAt& cell, const std::string& layer) {
    const Transcript& transcript = corpus.transcripts.at(cell.example.transcript);
    if (transcript.steps.at(cell.example.step).state(layer) == nullptr) {
        throw Error(concat("step ", cell.example.step, " of \"", transcript.id, "\" has no state in the layer \"",
                           layer, "\", so there is no true one to look for"));
    }
    if (const auto entities = entitiesOf(transcript, layer); std::ranges::count(entities, cell.entity) == 0) {
        throw Error(
            concat("\"", transcript.id, "\" has no entity \"", cell.entity, "\"; it has ", join(entities, ", ")));
    }
}

Finding inquire(const Predictor& predictor, const Corpus& corpus, const Inquiry& inquiry, const Task& task) {
    if (inquiry.tool == Tool::Patching && !inquiry.givenPairs.empty()) {
        return patchGivenPairs(predictor, inquiry, task);
    }
    requireDomainOf(predictor.record(), corpus);
    const std::string layer = layerToInspect(predictor.record(), corpus);
    const bool isAboutCell = inquiry.cell && inquiry.tool != Tool::Probes;
    if (isAboutCell) {
        requireCell(corpus, *inquiry.cell, layer);
    }
    Finding finding = findingOf(predictor, corpus, inquiry, layer, task);
    const DataCheck check =
        isAboutCell
            ? checkData(predictor, {.transcripts = {corpus.transcripts[inquiry.cell->example.transcript]}}, layer, task)
            : checkData(predictor, corpus, layer, task);
    addWarnings(finding.warnings, check.warnings);
    return finding;
}

std::string keyOf(const Inquiry& inquiry, const Corpus& corpus, const std::string& layer) {
    Json key{toolNames().at(static_cast<std::size_t>(inquiry.tool))};
    if (inquiry.tool == Tool::Patching && !inquiry.givenPairs.empty()) {
        key.push_back(nameOf(inquiry.site));
        for (const PairTexts& texts : inquiry.givenPairs) {
            key.push_back(toJson(texts));
        }
        return sha256(toJsonLine(key));
    }
    key.push_back({fingerprintOf(corpus, layer), worldOf(corpus).judgeVersion(), inquiry.seed});
    if (inquiry.cell && inquiry.tool != Tool::Probes) {
        key.push_back({inquiry.cell->example.transcript, inquiry.cell->example.step, inquiry.cell->entity});
    }
    if (inquiry.tool == Tool::Patching) {
        key.push_back(nameOf(inquiry.site));
        key.push_back(inquiry.cell ? Json(inquiry.pair) : Json::array({inquiry.mostPairs, inquiry.sweptEntity}));
    } else if (inquiry.tool == Tool::Probes) {
        key.push_back({inquiry.takesTrivial, inquiry.mostCases, inquiry.mostMegabytes});
    } else if (const SteeringWishes& wishes = inquiry.steering; inquiry.tool == Tool::Steering) {
        key.push_back({inquiry.mostCases, inquiry.mostMegabytes, wishes.newState, static_cast<int>(wishes.position),
                       wishes.depth ? Json(*wishes.depth) : Json(), wishes.strengths, wishes.samples});
    }
    return sha256(toJsonLine(key));
}

} // namespace statelens
