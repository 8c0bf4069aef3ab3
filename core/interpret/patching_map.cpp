#include "interpret/patching_map.h"

#include "evaluation/metric.h"
#include "interpret/sweep.h"
#include "models/inside/layer_counts.h"
#include "training/mention_tokens.h"

namespace statelens {
namespace {

/// The rows of a map, with the positions that each stands for in one pair.
struct Layout {
    std::string rowKind;
    std::vector<MapRow> rows;
    std::vector<Stretch> stretches;
};

std::string visibleToken(const TokenCodec& codec, TokenId token) {
    const std::string spelt = replaced(codec.spell(token), "\n", "↵");
    return trim(spelt).empty() ? "␣" : std::string(trim(spelt));
}

Layout byHead(const LayerCounts& counts) {
    Layout layout{"head", {}, eachHead(std::max(counts.encoderHeads, counts.decoderHeads))};
    for (const Stretch& stretch : layout.stretches) {
        layout.rows.push_back({concat("head ", stretch.head)});
    }
    return layout;
}

Layout byToken(const TokenCodec& codec, const TokenPair& pair) {
    Layout layout{"token"};
    for (std::size_t place = 0; place < pair.clean.size(); ++place) {
        MapRow& row = layout.rows.emplace_back(MapRow{visibleToken(codec, pair.clean[place])});
        if (pair.clean[place] != pair.corrupted[place]) {
            row = {concat(row.name, " (for ", visibleToken(codec, pair.corrupted[place]), ")"), MapRow::Kind::Changed};
        }
    }
    if (!codec.isDecoderOnly()) {
        layout.rows.push_back({"(the decoder starts)"});
    }
    for (const TokenId token : pair.question) {
        layout.rows.push_back({visibleToken(codec, token)});
    }
    layout.stretches = eachPosition(std::ssize(layout.rows));
    return layout;
}

Layout byRole(const TokenCodec& codec, const TokenPair& pair) {
    const std::int64_t length = std::ssize(pair.clean);
    const std::int64_t changeBegin = std::ranges::mismatch(pair.clean, pair.corrupted).in1 - pair.clean.begin();
    std::int64_t changeEnd = length;
    while (changeEnd > changeBegin && pair.clean[changeEnd - 1] == pair.corrupted[changeEnd - 1]) {
        --changeEnd;
    }
    const std::int64_t last = std::max(changeEnd, length - 1);
    const std::int64_t sentenceEnd =
        std::min(last, nextTokenWith(".!?\n", changeEnd, pair.clean, codec.tokenizer()) + 1);
    const std::int64_t questionEnd = length + std::ssize(pair.question) + (codec.isDecoderOnly() ? 0 : 1);
    return {"role",
            {{"before the change"},
             {"the changed word", MapRow::Kind::Changed},
             {"the rest of its sentence"},
             {"later sentences"},
             {"the context's last token"},
             {"the question"}},
            {{0, changeBegin},
             {changeBegin, changeEnd},
             {changeEnd, sentenceEnd},
             {sentenceEnd, last},
             {last, length},
             {length, questionEnd}}};
}

std::vector<std::string> layerNames(const LayerCounts& counts) {
    std::vector<std::string> names;
    for (std::size_t layer = 0; layer < counts.encoder; ++layer) {
        names.push_back(concat("E", layer));
    }
    for (std::size_t layer = 0; layer < counts.decoder; ++layer) {
        names.push_back(concat(counts.encoder > 0 ? "D" : "", layer));
    }
    return names;
}

/// The summed gain over the summed gap, of the pairs that have such a position.
std::optional<MapCell> cellOf(std::span<const Sweep> sweeps, std::size_t layer, std::size_t row) {
    Metric ratio;
    double gain = 0;
    double gap = 0;
    for (const Sweep& sweep : sweeps) {
        if (const std::optional<double>& own = sweep.gains[layer][row]) {
            ratio.rows.push_back({concat(ratio.rows.size()), 0, *own, sweep.preference.gap()});
            gain += *own;
            gap += sweep.preference.gap();
        }
    }
    const std::optional<double> effect = effectOf(gain, gap);
    if (!effect) {
        return std::nullopt;
    }
    TranscriptPlaces places;
    addTranscriptsOf(ratio, places);
    return MapCell{*effect, estimateOf({scoresOf(ratio, places)}, anyNumber).interval, ratio.rows.size()};
}

std::string changeOf(const Pair& pair) {
    const std::optional<PairOrigin>& origin = pair.origin;
    return origin ? concat("“", origin->cleanWord, "” for “", origin->corruptedWord, "” at step ", origin->changedStep)
                  : concat("“", pair.texts.clean, "” for “", pair.texts.corrupted, "”");
}

TextTable tableOfPairs(std::span<const Pair> pairs, std::span<const Preference> preferences) {
    TextTable table{.header = {"Transcript", "Step", "Change", "Answer", "Foil", "Clean", "Corrupted", "Told apart"}};
    for (std::size_t index = 0; index < pairs.size(); ++index) {
        const Pair& pair = pairs[index];
        table.rows.push_back({pair.origin ? pair.origin->transcript : "", pair.origin ? concat(pair.origin->step) : "",
                              changeOf(pair), pair.texts.answer, pair.texts.foil,
                              formatFixed(preferences[index].clean, 2), formatFixed(preferences[index].corrupted, 2),
                              preferences[index].tellsApart() ? "yes" : "no"});
    }
    return table;
}

std::string summaryOf(std::span<const Pair> pairs, std::span<const Sweep> used) {
    Preference mean;
    for (const Sweep& sweep : used) {
        mean.clean += sweep.preference.clean / static_cast<double>(used.size());
        mean.corrupted += sweep.preference.corrupted / static_cast<double>(used.size());
    }
    const std::string subject =
        pairs.size() == 1
            ? concat("The log-odds of “", pairs.front().texts.answer, "” against “", pairs.front().texts.foil, "” are ")
            : concat("Over ", used.size(), " pairs, the mean log-odds of the answer against the foil are ");
    return concat(subject, formatFixed(mean.clean, 2), " after the clean text and ", formatFixed(mean.corrupted, 2),
                  " after the corrupted one. A cell is the share of that gap that one clean activation restores.");
}

std::string titleOf(std::span<const Pair> pairs, Site site) {
    constexpr std::array<std::string_view, 4> patched{"the residual stream", "attention", "the MLPs", "single heads"};
    const std::string title = concat("Patching ", patched.at(static_cast<std::size_t>(site)));
    const std::optional<PairOrigin>& origin = pairs.front().origin;
    if (pairs.size() > 1 || !origin) {
        return concat(title, ", over ", pairs.size(), origin ? " minimal" : " given",
                      pairs.size() > 1 ? " pairs" : " pair");
    }
    return concat(title, " for ", origin->entity, " at step ", origin->step, " of ", origin->transcript, ": ",
                  changeOf(pairs.front()));
}

} // namespace

Finding patchingMap(const LanguageModel& language, std::span<const Pair> pairs, Site site, const Task& task) {
    const LayerCounts counts = layerCountsOf(language.model);
    const bool leavesOut = pairs.size() > 1 && pairs.front().origin;
    Layout layout;
    std::vector<Preference> preferences;
    std::vector<Sweep> used;
    for (const Pair& pair : pairs) {
        if (site == Site::Head) {
            layout = byHead(counts);
        } else {
            layout = pairs.size() == 1 ? byToken(language.codec, pair.tokens) : byRole(language.codec, pair.tokens);
        }
        Sweep sweep = sweepPair(language.model, pair.tokens, site, layout.stretches, counts.encoder + counts.decoder,
                                leavesOut, taskOfPair(task, preferences.size(), pairs.size()));
        preferences.push_back(sweep.preference);
        if (!sweep.gains.empty()) {
            used.push_back(std::move(sweep));
        }
    }
    if (used.empty()) {
        throw Error(concat("the model tells none of the ", pairs.size(), " pairs apart, so there is nothing to trace"));
    }

    Finding finding{.title = titleOf(pairs, site),
                    .summary = summaryOf(pairs, used),
                    .rowKind = layout.rowKind,
                    .columnKind = "layer",
                    .measure = "effect",
                    .axisLabel = counts.encoder > 0 ? "Layer: E encoder, D decoder" : "Layer",
                    .scaleLabel = "Effect: 0 as corrupted, 1 as clean",
                    .columns = layerNames(counts),
                    .rows = std::move(layout.rows),
                    .details = tableOfPairs(pairs, preferences)};
    for (std::size_t row = 0; row < finding.rows.size(); ++row) {
        for (std::size_t layer = 0; layer < finding.columns.size(); ++layer) {
            finding.rows[row].cells.push_back(cellOf(used, layer, row));
        }
    }
    Warning doubt = notToldApart(preferences);
    if (leavesOut) {
        doubt.message = concat("The model does not tell ", doubt.count, " of ", pairs.size(),
                               " pairs apart. They are left out, so the map shows only where it tracks the change.");
        doubt.cases.clear();
        doubt.remedy = "Report that count with the map.";
    }
    addWarning(finding.warnings, std::move(doubt));
    return finding;
}

} // namespace statelens
