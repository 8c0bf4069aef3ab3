#include "widgets/training/run_table.h"

#include "widgets/session/selection_model.h"
#include "workspace/command_lines.h"

namespace statelens {
namespace {

TableCell cellOfSetting(const TrainingSettings& settings, const SettingField& field) {
    const Method& method = methodNamed(settings.method);
    if (!belongsTo(field.name, method)) {
        return {};
    }
    const Json value = std::visit([&](auto member) { return Json(settings.*member); }, field.member);
    // These numbers stand for no amount, but for a way of choosing one.
    static const std::map<std::string, std::pair<double, const char*>> specialValues{
        {"max-steps", {0, "By epochs"}}, {"dropout", {-1, "The model's own"}}, {"train-examples", {0, "All"}},
        {"annotations", {0, "All"}},     {"dev-examples", {0, "All"}},         {"probe-layer", {-1, "The last"}},
        {"lora-rank", {0, "No adapter"}}};
    if (const auto special = specialValues.find(field.name);
        special != specialValues.end() && value == special->second.first) {
        return {special->second.second, special->second.first};
    }
    TableCell cell = value.is_number() ? TableCell(plainText(value), value.get<double>()) : TableCell(plainText(value));
    if (field.name == "method") {
        cell.explanation = qs(method.summary);
    }
    return cell;
}

TableCell cellOfScore(const RunScores& scores, const MetricKind& kind) {
    const auto found = scores.byMetric.find(kind.name);
    if (found == scores.byMetric.end()) {
        // A run without the figure sorts as the worst.
        return {"", kind.isLoss ? std::numeric_limits<double>::max() : -1};
    }
    const Metric metric{kind.name};
    TableCell cell(formatValue(metric, found->second.value), found->second.value);
    cell.explanation = qs(concat(kind.explanation, "\n95% interval: ", formatInterval(metric, found->second.interval),
                                 "\nMeasured on ", scores.data));
    return cell;
}

void addColumn(Rows& table, const std::vector<ListedRun>& runs, const std::string& heading,
               const std::function<TableCell(const RunEntry&)>& cellOf) {
    table.headers.append(qs(heading));
    for (std::size_t index = 0; index < runs.size(); ++index) {
        table.rows[index].push_back(cellOf(*runs[index].run));
    }
}

void addScores(Rows& table, const std::vector<ListedRun>& runs, const std::map<std::string, RunScores>& scores) {
    const RunScores none;
    const auto scoresOf = [&](const RunEntry& run) -> const RunScores& {
        return scores.contains(run.id) ? scores.at(run.id) : none;
    };
    for (const MetricKind& kind : metricKinds()) {
        if (std::ranges::any_of(
                runs, [&](const ListedRun& one) { return scoresOf(*one.run).byMetric.contains(kind.name); })) {
            addColumn(table, runs, kind.title, [&](const RunEntry& run) { return cellOfScore(scoresOf(run), kind); });
        }
    }
    if (std::ranges::none_of(runs, [&](const ListedRun& one) { return scores.contains(one.run->id); })) {
        return;
    }
    addColumn(table, runs, "Measured on", [&](const RunEntry& run) { return scoresOf(run).data; });
    for (std::size_t index = 0; index < runs.size(); ++index) {
        // The status stays in view however far the table is scrolled, so the warnings stand with it.
        if (const Warnings& warnings = scoresOf(*runs[index].run).warnings; !warnings.empty()) {
            TableCell& status = table.rows[index][1];
            status.text += " ⚠";
            status.tone = Tone::Note;
            status.explanation = qs(describe(warnings, "\n"));
        }
    }
}

void addSettings(Rows& table, const std::vector<ListedRun>& runs, const Catalogue& catalogue) {
    // A stage's record has its parent's folder as it was on the machine that trained it, so only the end is compared.
    const auto endOf = [](const std::filesystem::path& folder) {
        return (folder.parent_path().filename() / folder.filename()).string();
    };
    std::map<std::string, std::string> namesByFolder;
    for (const RunEntry& run : catalogue.runs) {
        namesByFolder[endOf(run.folder.path())] = shortNameOf(run);
    }
    std::vector<TrainingSettings> settings;
    for (const ListedRun& one : runs) {
        settings.push_back(one.run->settings);
        if (const auto parent = namesByFolder.find(endOf(settings.back().model)); parent != namesByFolder.end()) {
            settings.back().model = parent->second;
        }
    }
    const std::vector<std::string> differing = differingSettings(settings);
    for (const SettingField& field : settingFields()) {
        if (field.name == "method" || std::ranges::count(differing, field.name) > 0) {
            table.headers.append(qs(field.label));
            for (std::size_t index = 0; index < settings.size(); ++index) {
                table.rows[index].push_back(cellOfSetting(settings[index], field));
            }
        }
    }
}

} // namespace

Rows tableOfRuns(const std::vector<ListedRun>& runs, const std::map<std::string, RunScores>& scores,
                 const Catalogue& catalogue) {
    Rows table{{"Run", "Status"}};
    for (const auto& [run, status, series] : runs) {
        TableRow& row = table.rows.emplace_back(
            TableRow{shortNameOf(*run), {status, status == "failed" ? Tone::Bad : Tone::Plain}});
        row.front().series = series;
        row.front().explanation = qs(run->name);
    }
    addScores(table, runs, scores);
    if (std::ranges::any_of(runs, [](const ListedRun& one) { return !one.run->study.empty(); })) {
        addColumn(table, runs, "Study", [](const RunEntry& run) { return run.study; });
    }
    addSettings(table, runs, catalogue);
    return table;
}

} // namespace statelens
