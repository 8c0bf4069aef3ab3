#include "interpret/sweep.h"

#include "models/inside/layer_counts.h"
#include "support/named_kinds.h"

#include <cmath>

namespace statelens {
namespace {

bool hasAnyOf(const Stretch& stretch, std::size_t layer, const LayerCounts& counts, std::int64_t contextLength) {
    const bool isInEncoder = layer < counts.encoder;
    if (stretch.begin >= stretch.end ||
        stretch.head >= static_cast<std::int64_t>(isInEncoder ? counts.encoderHeads : counts.decoderHeads)) {
        return false;
    }
    if (counts.encoder == 0) {
        return true;
    }
    return isInEncoder ? stretch.begin < contextLength : stretch.end > contextLength;
}

} // namespace

std::vector<std::string> siteNames() {
    return {"residual", "attention", "mlp", "head"};
}

std::string nameOf(Site site) {
    return siteNames().at(static_cast<std::size_t>(site));
}

Site siteNamed(const std::string& name) {
    return kindNamed<Site>(siteNames(), name, "site");
}

std::vector<Stretch> eachPosition(std::int64_t count) {
    std::vector<Stretch> stretches;
    for (std::int64_t position = 0; position < count; ++position) {
        stretches.push_back({position, position + 1});
    }
    return stretches;
}

std::vector<Stretch> eachHead(std::size_t heads) {
    std::vector<Stretch> stretches;
    for (std::int64_t head = 0; head < static_cast<std::int64_t>(heads); ++head) {
        stretches.push_back({0, std::numeric_limits<std::int32_t>::max(), head});
    }
    return stretches;
}

Sweep sweepPair(const Model& model, const TokenPair& pair, Site site, std::span<const Stretch> stretches,
                std::size_t layers, bool needsGap, const Task& task) {
    const Patcher patcher(model, pair, site, task);
    Sweep sweep{{patcher.clean(), patcher.corrupted()}};
    if (!std::isfinite(sweep.preference.gap())) {
        throw Error("the model's probabilities are not numbers, so its weights are damaged");
    }
    if (needsGap && !sweep.preference.tellsApart()) {
        return sweep;
    }
    const LayerCounts counts = layerCountsOf(model);
    sweep.gains.assign(layers, std::vector<std::optional<double>>(stretches.size()));
    std::vector<Patch> patches;
    std::vector<std::optional<double>*> cells;
    for (std::size_t layer = 0; layer < layers; ++layer) {
        for (std::size_t index = 0; index < stretches.size(); ++index) {
            if (const Stretch& stretch = stretches[index]; hasAnyOf(stretch, layer, counts, std::ssize(pair.clean))) {
                patches.push_back({layer, stretch.begin, stretch.end, stretch.head});
                cells.push_back(&sweep.gains[layer][index]);
            }
        }
    }
    const std::vector<double> differences = patcher.patched(patches, task);
    for (std::size_t index = 0; index < cells.size(); ++index) {
        *cells[index] = differences[index] - patcher.corrupted();
    }
    return sweep;
}

Task taskOfPair(const Task& task, std::size_t done, std::size_t total) {
    if (total == 1) {
        return task;
    }
    task.advance({"Patching pairs", static_cast<std::int64_t>(done), static_cast<std::int64_t>(total)});
    return {.stop = task.stop, .onNotice = task.onNotice};
}

std::optional<double> effectOf(double gain, double gap) {
    constexpr double rounding = 1e-6;
    return std::abs(gap) > rounding ? std::optional(gain / gap) : std::nullopt;
}

MeanSweep meanSweep(const Model& model, std::span<const Pair> pairs, Site site, const Task& task) {
    const LayerCounts counts = layerCountsOf(model);
    const std::vector<Stretch> stretches =
        site == Site::Head ? eachHead(counts.encoder > 0 ? counts.encoderHeads : counts.decoderHeads)
                           : eachPosition(std::ssize(pairs.front().tokens.clean));
    const auto count = static_cast<double>(pairs.size());
    MeanSweep mean;
    std::vector<Preference> preferences;
    std::vector gains(counts.reader(), std::vector<double>(stretches.size()));
    for (const Pair& pair : pairs) {
        const Sweep sweep = sweepPair(model, pair.tokens, site, stretches, counts.reader(), false,
                                      taskOfPair(task, preferences.size(), pairs.size()));
        preferences.push_back(sweep.preference);
        mean.preference.clean += sweep.preference.clean / count;
        mean.preference.corrupted += sweep.preference.corrupted / count;
        for (std::size_t layer = 0; layer < gains.size(); ++layer) {
            for (std::size_t index = 0; index < stretches.size(); ++index) {
                gains[layer][index] += sweep.gains[layer][index].value() / count;
            }
        }
    }
    for (const std::vector<double>& ofLayer : gains) {
        std::ranges::transform(ofLayer, std::back_inserter(mean.effects.emplace_back()),
                               [&](double gain) { return effectOf(gain, mean.preference.gap()); });
    }
    addWarning(mean.warnings, notToldApart(preferences));
    return mean;
}

Json toJson(const MeanSweep& sweep) {
    Json effects = Json::array();
    for (const auto& ofLayer : sweep.effects) {
        Json& row = effects.emplace_back(Json::array());
        for (const std::optional<double>& effect : ofLayer) {
            row.push_back(effect ? Json(*effect) : Json());
        }
    }
    return {{"clean", sweep.preference.clean},
            {"corrupted", sweep.preference.corrupted},
            {"effects", effects},
            {"warnings", toJson(sweep.warnings)}};
}

} // namespace statelens
