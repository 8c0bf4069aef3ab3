#include "interpret/probe_map.h"

#include "corpus/splits.h"
#include "evaluation/metric.h"
#include "evaluation/metric_warnings.h"
#include "models/inside/layer_counts.h"
#include "models/inside/ridge_probe.h"
#include "training/trivial_states.h"

namespace statelens {
namespace {

/// Transcripts of one group, or with one text, fall on the same side.
std::string unitOf(const Transcript& transcript) {
    return transcript.group.empty() ? concat("text ", textHash(transcript)) : "group " + transcript.group;
}

class ProbeFitter {
public:
    ProbeFitter(const ProbeData& data, const Corpus& corpus, std::uint64_t seed)
        : data_(data), candidates_(data.codes.vectors()), random_(Random(seed).fork("probes")) {
        std::map<std::size_t, std::string> unitOfTranscript;
        for (const ProbeCase& one : data.cases) {
            const auto [unit, isNew] = unitOfTranscript.try_emplace(one.example.transcript);
            if (isNew) {
                unit->second = unitOf(corpus.transcripts[one.example.transcript]);
            }
            units_.push_back(unit->second);
        }
        const std::set<std::string> distinct(units_.begin(), units_.end());
        std::vector<std::string> order(distinct.begin(), distinct.end());
        random_.shuffle(order);
        testedUnits_.insert(order.begin(), order.begin() + (std::ssize(order) + 3) / 4);
    }

    bool isTested(std::size_t index) const { return testedUnits_.contains(units_[index]); }

    /// The probe's accuracy, and then its control's.
    std::pair<MapCell, MapCell> measure(Position position, std::size_t depth) const {
        const Vectors& inputs = data_.activations.at(static_cast<std::size_t>(position))[depth];
        std::vector<MetricRow> real;
        std::vector<MetricRow> control;
        for (const auto& [entity, cases] : casesByProbe(data_, position)) {
            std::vector<std::size_t> tested;
            std::vector<std::size_t> taught;
            std::vector<std::size_t> states;
            for (const std::size_t index : cases) {
                if (isTested(index)) {
                    tested.push_back(index);
                } else {
                    taught.push_back(index);
                    states.push_back(data_.cases[index].state);
                }
            }
            if (taught.empty() || tested.empty()) {
                // An entity that no probe has learned counts as a miss, in the probe and in its control.
                const std::vector<std::size_t> none(tested.size(), candidates_.size());
                score(real, tested, none);
                score(control, tested, none);
                continue;
            }
            RidgeProbe probe(inputs.select(taught));
            const Vectors unseen = inputs.select(tested);
            probe.fit(states, candidates_);
            score(real, tested, probe.classify(unseen));
            random_.fork(entity).shuffle(states);
            probe.fit(states, candidates_);
            score(control, tested, probe.classify(unseen));
        }
        return {accuracyOf(std::move(real)), accuracyOf(std::move(control))};
    }

private:
    void score(std::vector<MetricRow>& rows, std::span<const std::size_t> tested,
               std::span<const std::size_t> chosen) const {
        for (std::size_t place = 0; place < tested.size(); ++place) {
            rows.push_back({units_[tested[place]], 0, chosen[place] == data_.cases[tested[place]].state ? 1.0 : 0.0});
        }
    }

    static MapCell accuracyOf(std::vector<MetricRow> rows) {
        const Metric metric = summarise(metric_name::entityAccuracy, std::move(rows));
        return {metric.value, metric.interval, metric.n};
    }

    const ProbeData& data_;
    Vectors candidates_;
    Random random_;
    std::vector<std::string> units_; ///< of each case
    std::set<std::string> testedUnits_;
};

struct CaseCounts {
    std::size_t taught = 0;
    std::size_t tested = 0;
    double baseline = 0; ///< of always naming the commonest taught state
};

CaseCounts countCases(const ProbeData& data, const ProbeFitter& fitter) {
    CaseCounts counts;
    std::map<std::size_t, std::size_t> taughtStates;
    std::map<std::size_t, std::size_t> testedStates;
    for (std::size_t index = 0; index < data.cases.size(); ++index) {
        ++(fitter.isTested(index) ? counts.tested : counts.taught);
        ++(fitter.isTested(index) ? testedStates : taughtStates)[data.cases[index].state];
    }
    if (counts.taught < leastProbeCases) {
        throw Error(concat("only ", counts.taught, " cases are left to fit probes to, and they need ", leastProbeCases,
                           "; give more annotated transcripts that name their entities, or take trivial cases too"));
    }
    counts.baseline =
        static_cast<double>(testedStates[commonest(taughtStates, 1).front()]) / static_cast<double>(counts.tested);
    return counts;
}

double bestOf(const Finding& finding) {
    double best = 0;
    for (const MapRow& row : finding.rows) {
        for (const std::optional<MapCell>& cell : row.cells) {
            best = std::max(best, cell && row.kind != MapRow::Kind::Control ? cell->value : 0);
        }
    }
    return best;
}

} // namespace

std::map<std::string, std::vector<std::size_t>> casesByProbe(const ProbeData& data, Position position) {
    std::map<std::string, std::vector<std::size_t>> groups;
    for (std::size_t index = 0; index < data.cases.size(); ++index) {
        groups[position == Position::ContextEnd ? data.cases[index].entity : ""].push_back(index);
    }
    return groups;
}

Finding probeMap(const OpenedModel& model, const World& world, const Corpus& corpus, const ProbeWishes& wishes,
                 const Task& task) {
    const ProbeData data = captureCases(model, world, corpus, wishes, task);
    const ProbeFitter fitter(data, corpus, wishes.seed);
    const CaseCounts cases = countCases(data, fitter);
    const LayerCounts counts = layerCountsOf(model.language.model);
    const std::string kind = wishes.takesTrivial ? "all" : "non-trivial";
    Finding finding{
        .title = concat("Linear probes for an entity's state, on ", kind, " cases"),
        .summary = concat("Each probe learned from ", cases.taught, " cases and is tested on ", cases.tested,
                          " of other transcripts, choosing among ", data.codes.vectors().size(),
                          " states. Always naming the commonest state gets ", formatPercent(cases.baseline),
                          ". A probe that reads a state does not show that the model uses it."),
        .rowKind = "position",
        .columnKind = "layer",
        .measure = "accuracy",
        .axisLabel = counts.encoder > 0 ? "After so many layers: E encoder, D decoder" : "After so many layers",
        .scaleLabel = "Accuracy on unseen transcripts",
        .isShare = true,
        .warnings = data.warnings};
    for (std::size_t depth = 0; counts.encoder > 0 && depth <= counts.encoder; ++depth) {
        finding.columns.push_back(concat("E", depth));
    }
    const std::size_t firstOfDecoder = finding.columns.size();
    for (std::size_t depth = 0; depth <= counts.decoder; ++depth) {
        finding.columns.push_back(concat(counts.encoder > 0 ? "D" : "", depth));
    }

    const auto probes = static_cast<std::int64_t>(positionsInText * (counts.reader() + 1) + counts.decoder + 1);
    std::int64_t done = 0;
    for (std::size_t index = 0; index < data.activations.size(); ++index) {
        const auto position = static_cast<Position>(index);
        const std::vector<std::optional<MapCell>> blank(finding.columns.size());
        MapRow real{describe(position), MapRow::Kind::Plain, blank};
        MapRow control{describe(position) + ", shuffled", MapRow::Kind::Control, blank};
        for (std::size_t depth = 0; depth < data.activations.at(index).size(); ++depth) {
            task.advance({"Fitting probes", done++, probes});
            const std::size_t column = depth + (position == Position::Question ? firstOfDecoder : 0);
            std::tie(real.cells[column], control.cells[column]) = fitter.measure(position, depth);
        }
        finding.rows.push_back(std::move(real));
        finding.rows.push_back(std::move(control));
    }
    if (bestOf(finding) < cases.baseline) {
        addWarning(finding.warnings, belowBaseline({"every probe"}));
    }
    return finding;
}

} // namespace statelens
