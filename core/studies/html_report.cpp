#include "studies/html_report.h"

#include "studies/study_tables.h"
#include "support/lists.h"
#include "support/process.h"
#include "support/version.h"

namespace statelens {
namespace {

TextTable stageTable(const StudyReport& report) {
    TextTable table{"Stages", {"Stage", "Key", "Status", "Settings"}};
    for (const StagePlan& stage : report.plan.stages) {
        table.rows.push_back({stage.name, stage.key, std::string(nameOf(report.stages.at(table.rows.size()).state)),
                              replaced(toJson(stage.settings).dump(), ",", ", ")});
    }
    return table;
}

std::string describeSplit(const StageStore& store, const std::string& hash) {
    try {
        const Corpus corpus = store.readData(hash);
        const World& world = worldOf(corpus);
        return concat(corpus.transcripts.size(), " transcripts of ", world.name(), ", with ",
                      examplesOf(corpus, world).size(), " contexts; stored as ", store.data(hash).filename().string());
    } catch (const Error&) {
        return "its stored copy is gone or has changed";
    }
}

TextTable setupTable(const StageStore& store, const StudyPlan& plan) {
    std::vector<std::string> models;
    for (const StagePlan& stage : plan.stages) {
        if (stage.parent.empty()) {
            appendOnce(models, stage.settings.model);
        }
    }
    std::vector<std::string> seeds;
    for (const Cell& cell : plan.cells) {
        appendOnce(seeds, concat(cell.seed));
    }
    return {"What the study used",
            {"Part", "What it is"},
            {{"Data", plan.origin.data.empty() ? "An earlier release did not record its name" : plan.origin.data},
             {"Training split", describeSplit(store, plan.data.train)},
             {"Dev split", describeSplit(store, plan.data.dev)},
             {concat("Reported on the ", plan.data.reportedSplit, " split"), describeSplit(store, plan.data.test)},
             {"Models", join(models, ", ")},
             {"Seeds", join(seeds, ", ")}}};
}

std::string repeatingCommand(const StudyPlan& plan) {
    if (plan.origin.command.empty()) {
        return concat(
            "<p>An earlier release did not record the command. In the study's own workspace, this runs what is "
            "missing:</p>\n<pre>statelens-cli study run ",
            escapedHtml(shellWord(plan.name)), " --workspace DIR</pre>\n");
    }
    const std::string workspace = contains(plan.origin.command, "statelens-cli") ? " --workspace DIR" : "";
    return concat("<p>To repeat it:</p>\n<pre>", escapedHtml(plan.origin.command), workspace, "</pre>\n");
}

} // namespace

std::string htmlReport(const StageStore& store, const StudyPlan& stored, const std::vector<std::string>& pictures) {
    const StudyReport report = readStudyReport(store, store.withCheckedData(stored));
    const std::string title = escapedHtml(report.plan.title);
    std::string page =
        concat("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>", title, "</title>\n<style>",
               "body{font-family:sans-serif;max-width:60em;margin:2em auto;padding:0 "
               "1em}svg{width:100%;max-width:44em;height:auto}"
               "table{border-collapse:collapse;margin:1em 0}caption{text-align:left;color:#555;padding:.3em 0}"
               "th,td{text-align:left;padding:.25em 1em .25em 0;border-bottom:1px solid #ddd}"
               "pre{white-space:pre-wrap;overflow-wrap:anywhere;background:#f4f5f8;padding:.6em}"
               ".warning{background:#fff3d6;border-left:4px solid #c77700;padding:.4em .8em}</style>\n<h1>",
               title, "</h1>\n<p>", escapedHtml(describeProgress(report.stages) + ". " + report.plan.note), "</p>\n");
    for (const Warning& warning : report.warnings) {
        page += concat("<p class=\"warning\"><b>Warning:</b> ", escapedHtml(describe(warning)), "</p>\n");
    }
    // The diagnosis has its questions among the findings.
    if (!report.plan.diagnose) {
        for (const StudyQuestion& question : report.questions) {
            page += concat("<p><b>", escapedHtml(describe(question)), "</b></p>\n");
        }
    }
    for (const std::string& finding : report.findings) {
        page += concat("<p>", escapedHtml(finding), "</p>\n");
    }
    page += concat("<h2>Data and models</h2>\n", toHtml(setupTable(store, report.plan)), repeatingCommand(report.plan));
    for (std::size_t index = 0; index < report.figures.size(); ++index) {
        const Figure& figure = report.figures[index];
        const std::string picture = index < pictures.size() ? pictures[index].substr(pictures[index].find("<svg")) : "";
        page += concat("<h2>", escapedHtml(figure.title), "</h2>\n", picture, toHtml(summaryTable(figure)));
    }
    const std::vector<ResultRow> rows = readResults(store, report.plan);
    std::vector<std::string> bases;
    for (const Figure& figure : report.figures) {
        if (const std::string& base = figure.series.front().label;
            figure.series.size() > 1 && std::ranges::count(bases, base) == 0) {
            page += concat(bases.empty() ? "<h2>Paired differences</h2>\n" : "",
                           toHtml(pairedDifferences(report.plan, rows, base)));
            bases.push_back(base);
        }
    }
    return concat(page, "<details><summary>How each run was trained</summary>\n", toHtml(stageTable(report)),
                  "</details>\n<p>Made by StateLens ", version(), ".</p>\n</html>\n");
}

} // namespace statelens
