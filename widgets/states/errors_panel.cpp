#include "widgets/states/errors_panel.h"

#include "widgets/parts/survey_bar.h"
#include "widgets/session/surveys.h"

namespace statelens {
namespace {

struct ErrorReport {
    std::array<Rows, 2> rankings{Rows{{"Transcript", "Run", "Wrong", "Of", "Share"}, {}, 0},
                                 Rows{{"Entity", "Run", "Wrong", "Of", "Share"}, {}, 0}};
    std::array<std::vector<ErrorTally>, 2> tallies;
    Figure figure{.title = "Accuracy by how often the entity has changed",
                  .metric = metric_name::entityAccuracy,
                  .xLabel = "Changes so far",
                  .yLabel = "Entity accuracy"};

    void add(const ShownRun& shown, const StateErrors& errors) {
        for (std::size_t list = 0; list < rankings.size(); ++list) {
            for (const ErrorTally& tally : list == 0 ? errors.transcripts : errors.entities) {
                auto& row = rankings.at(list).rows.emplace_back(TableRow{
                    tally.name, shown.letter, tally.wrong, tally.total, {formatPercent(tally.share()), tally.share()}});
                row[1].swatch = shown.colour;
                tallies.at(list).push_back(tally);
            }
        }
        FigureSeries& series = figure.series.emplace_back(FigureSeries{shown.title()});
        for (const auto& [changes, metric] : errors.accuracyByChanges) {
            const auto x = static_cast<double>(changes);
            const Bounds band = metric.interval.value_or(Bounds{metric.value, metric.value});
            series.points.push_back(
                {x, metric.value, band.low, band.high, {{.value = metric.value, .n = metric.n}}, 1, metric.interval});
            figure.xs.insert(figure.xs.end(), std::ranges::count(figure.xs, x) == 0 ? 1 : 0, x);
        }
        std::ranges::sort(figure.xs);
    }
};

} // namespace

ErrorsPanel::ErrorsPanel(Session& session)
    : Panel(session), views_{new RowsView("transcriptErrors"), new RowsView("entityErrors")}, plot_(new FigurePlot) {
    QSplitter* rankings = makeSplitter("errorRankings", Qt::Vertical, {{views_[0], 3}, {views_[1], 2}});
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(new SurveyBar(session, "surveyErrors"));
    layout->addWidget(makeSplitter("errors", Qt::Horizontal, {{rankings, 4}, {plot_, 5}}), 1);
    layout->addWidget(makeHint("Open a row to see its first error. Bands are 95% intervals; a point from fewer than "
                               "five transcripts has none."));
    for (std::size_t list = 0; list < views_.size(); ++list) {
        views_.at(list)->setPlaceholder(
            "This needs a survey of a run that has learned states, on annotated transcripts.");
        connect(views_.at(list), &RowsView::rowOpened, this, [this, list](int row) {
            const ErrorTally tally = tallies_.at(list).at(row);
            session_.selectExample(tally.firstError, tally.firstEntity);
            emit errorOpened();
        });
    }
    follow(&session.surveys(), &Surveys::changed);
}

void ErrorsPanel::refresh() {
    Surveyed wanted;
    SeriesStyles styles;
    for (const ShownRun& shown : session_.shownRuns()) {
        if (const auto survey = session_.surveys().of(shown.run); survey && shown.abilities().states) {
            wanted.emplace_back(shown, survey);
            styles[shown.title()] = session_.windowState().runColours.at(shown.run.id);
        }
    }
    if (std::exchange(shown_, wanted) == wanted && !wanted.empty()) {
        return;
    }
    ranking_.cancel();
    std::ranges::for_each(views_, [](RowsView* view) { view->setRows({}); });
    ranking_.ask(
        [wanted, corpus = session_.corpus()](const Task&) {
            ErrorReport report;
            for (const auto& [shown, survey] : wanted) {
                report.add(shown, stateErrorsOf(*survey, *corpus));
            }
            return report;
        },
        [this, styles](ErrorReport report) {
            tallies_ = std::move(report.tallies);
            views_[0]->setRows(std::move(report.rankings[0]));
            views_[1]->setRows(std::move(report.rankings[1]));
            plot_->display(report.figure, styles);
        });
}

} // namespace statelens
