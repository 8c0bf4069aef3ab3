#include "widgets/states/errors_panel.h"

#include "support/lists.h"
#include "widgets/parts/survey_bar.h"
#include "widgets/session/surveys.h"

namespace statelens {
namespace {

/// A row for each transcript or entity, with a column for each run.
class Ranking {
public:
    Ranking(const QString& heading, std::size_t runs) : headers_{heading}, runs_(runs) {}

    void add(const ShownRun& shown, const std::vector<ErrorTally>& tallies) {
        const std::size_t column = headers_.size() - 1;
        headers_.append(qs(shown.letter + ": wrong"));
        for (const ErrorTally& tally : tallies) {
            Entry& entry = entries_.try_emplace(tally.name, Entry{tally, 0, TableRow(runs_)}).first->second;
            entry.first = entry.first.wrong > 0 ? entry.first : tally;
            entry.wrong += tally.wrong;
            entry.cells.at(column) = {concat(tally.wrong, " of ", tally.total, " (", formatPercent(tally.share()), ")"),
                                      tally.share()};
        }
    }

    /// The most errors come first. `firstErrors` gets where each row leads.
    Rows rows(std::vector<ErrorTally>& firstErrors) const {
        std::vector<const Entry*> ordered;
        ordered.reserve(entries_.size());
        for (const auto& [name, entry] : entries_) {
            ordered.push_back(&entry);
        }
        std::ranges::stable_sort(ordered, std::greater(), &Entry::wrong);
        Rows table{headers_, {}, 0};
        for (const Entry* entry : ordered) {
            TableRow& row = table.rows.emplace_back(TableRow{entry->first.name});
            row.insert(row.end(), entry->cells.begin(), entry->cells.end());
            firstErrors.push_back(entry->first);
        }
        return table;
    }

private:
    struct Entry {
        ErrorTally first; ///< of the first run that is wrong here
        std::size_t wrong = 0;
        TableRow cells;
    };

    QStringList headers_;
    std::size_t runs_;
    std::map<std::string, Entry> entries_;
};

struct ErrorReport {
    std::array<Rows, 2> rankings;
    std::array<std::vector<ErrorTally>, 2> tallies;
    Figure figure{.title = "Accuracy by how often the entity has changed",
                  .metric = metric_name::entityAccuracy,
                  .xLabel = "Changes so far",
                  .yLabel = "Entity accuracy"};

    void addCurve(const ShownRun& shown, const StateErrors& errors) {
        FigureSeries& series = figure.series.emplace_back(FigureSeries{shown.letter});
        for (const auto& [changes, metric] : errors.accuracyByChanges) {
            const auto x = static_cast<double>(changes);
            const Bounds band = metric.interval.value_or(Bounds{metric.value, metric.value});
            series.points.push_back(
                {x, metric.value, band.low, band.high, {{.value = metric.value, .n = metric.n}}, 1, metric.interval});
            appendOnce(figure.xs, x);
        }
        std::ranges::sort(figure.xs);
    }
};

} // namespace

ErrorsPanel::ErrorsPanel(Session& session)
    : Panel(session), views_{new RowsView("transcriptErrors", "Transcripts by errors"),
                             new RowsView("entityErrors", "Entities by errors")},
      plot_(new FigureCard) {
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
            session_.selection().selectExample(tally.firstError, tally.firstEntity);
            emit errorOpened();
        });
    }
    connect(plot_, &FigureCard::failed, &session, &Session::problem);
    follow(&session.surveys(), &Surveys::changed);
}

void ErrorsPanel::refresh() {
    Surveyed wanted;
    SeriesStyles styles;
    for (const ShownRun& shown : session_.selection().shownRuns()) {
        if (const auto survey = session_.surveys().of(shown.run); survey && shown.abilities().states) {
            wanted.emplace_back(shown, survey);
            styles[shown.letter] = shown.series;
        }
    }
    if (std::exchange(shown_, wanted) == wanted && !wanted.empty()) {
        return;
    }
    ranking_.cancel();
    std::ranges::for_each(views_, [](RowsView* view) { view->setRows({}); });
    ranking_.ask(
        [wanted, corpus = session_.selection().corpus()](const Task&) {
            ErrorReport report;
            Ranking transcripts("Transcript", wanted.size());
            Ranking entities("Entity", wanted.size());
            for (const auto& [shown, survey] : wanted) {
                const StateErrors errors = stateErrorsOf(*survey, *corpus);
                transcripts.add(shown, errors.transcripts);
                entities.add(shown, errors.entities);
                report.addCurve(shown, errors);
            }
            report.rankings = {transcripts.rows(report.tallies[0]), entities.rows(report.tallies[1])};
            return report;
        },
        [this, styles](ErrorReport report) {
            tallies_ = std::move(report.tallies);
            views_[0]->setRows(std::move(report.rankings[0]));
            views_[1]->setRows(std::move(report.rankings[1]));
            plot_->display(report.figure, styles);
            plot_->setVisible(!report.figure.series.empty());
        });
}

} // namespace statelens
