#include "widgets/results/point_details.h"
#include "evaluation/evaluation_file.h"

#include <cmath>

namespace statelens {

PointDetails::PointDetails(Session& session)
    : Panel(session), points_(new RowsView("points", "Points")), seeds_(new RowsView("seeds", "Seeds")),
      examples_(new RowsView("examples", "Examples")) {
    points_->setPlaceholder("No results yet.");
    seeds_->setPlaceholder("Choose a point, here or in a figure.");
    examples_->setPlaceholder("Choose a seed for its examples, and open one to inspect it.");
    setLayout(rowOf({makeSplitter("pointDetails", Qt::Horizontal, {{points_, 13}, {seeds_, 4}, {examples_, 4}})}));
    layout()->setContentsMargins(0, 0, 0, 0);
    connect(points_, &RowsView::rowChosen, this, &PointDetails::showSeeds);
    connect(seeds_, &RowsView::rowChosen, this, &PointDetails::showExamples);
    connect(seeds_, &RowsView::rowOpened, this, [this] { inspect({}); });
    connect(examples_, &RowsView::rowOpened, this, [this](int row) { inspect(MetricRow(rows_.at(row))); });
    connect(&reading_, &Requests::failed, &session, &Session::problem);
}

void PointDetails::refresh() {
    const std::vector<Figure> figures =
        session_.selection().study() != nullptr ? session_.selection().study()->report.figures : std::vector<Figure>();
    if (std::exchange(figures_, figures) == figures) {
        return;
    }
    Rows rows{
        {"Measure", "Series", figures.empty() ? "" : qs(figures.front().xLabel), "Value (95% interval)", "Warnings"},
        {},
        1};
    places_.clear();
    for (const Figure& figure : figures_) {
        for (const FigureSeries& series : figure.series) {
            for (const FigurePoint& point : series.points) {
                rows.rows.push_back({figure.yLabel,
                                     series.label,
                                     {figure.xLabel.empty() ? "" : concat(point.x), point.x},
                                     {describe(figure, point), point.value},
                                     point.warnings.empty() ? "" : concat("⚠ ", point.warnings.size())});
                rows.rows.back().back().explanation = qs(describe(point.warnings, "\n"));
                places_.push_back({static_cast<std::size_t>(&figure - figures_.data()),
                                   static_cast<std::size_t>(&series - figure.series.data()),
                                   static_cast<std::size_t>(&point - series.points.data())});
            }
        }
    }
    points_->setRows(std::move(rows));
    reading_.cancel();
    seeds_->setRows({});
    examples_->setRows({});
    // The last point has the most data, and is the one that the questions are about.
    if (!places_.empty()) {
        points_->markRow(static_cast<int>(places_.size()) - 1);
        showSeeds(static_cast<int>(places_.size()) - 1);
    }
}

void PointDetails::choosePoint(std::size_t figure, std::size_t series, std::size_t point) {
    refresh();
    const auto row = static_cast<int>(std::ranges::find(places_, std::array{figure, series, point}) - places_.begin());
    points_->markRow(row);
    showSeeds(row);
}

void PointDetails::showSeeds(int point) {
    const auto [figure, series, index] = places_.at(point);
    metric_ = figures_[figure].metric;
    replicates_ = figures_[figure].series[series].points[index].replicates;
    const auto text = [&](double value) { return formatValue({metric_}, value); };
    Rows rows{{"Seed", "Value", "95% interval"}};
    for (const Replicate& one : replicates_) {
        rows.rows.push_back({static_cast<std::size_t>(one.seed),
                             {text(one.value), one.value},
                             formatInterval({metric_}, one.interval)});
    }
    seeds_->setRows(std::move(rows));
    seeds_->markRow(0);
    showExamples(0);
}

void PointDetails::showExamples(int seed) {
    stage_ = replicates_.at(seed).stage;
    reading_.cancel();
    reading_.ask(
        [store = session_.workspace().studies().store(), plan = session_.selection().study()->report.plan,
         stage = stage_, name = replicates_.at(seed).measurement, part = replicates_.at(seed).part](const Task&) {
            const auto file = store.storedMetric(plan, stage, name).value_or(store.metric(plan, stage, name));
            Metric metric = readEvaluation(file).metrics.at(0);
            if (const auto found = std::ranges::find(metric.parts, part, &Metric::name); found != metric.parts.end()) {
                metric.rows = found->rows;
            }
            Rows rows{{"Transcript", "Step", "Score"}, {}, 0};
            for (const MetricRow& row : metric.rows) {
                const double value =
                    metric.name == metric_name::perplexity ? std::exp(row.amount / row.count) : row.amount / row.count;
                rows.rows.push_back({row.transcript, row.step, {formatValue(metric, value), value}});
            }
            return std::pair(std::move(metric.rows), std::move(rows));
        },
        [this](std::pair<std::vector<MetricRow>, Rows> result) {
            rows_ = std::move(result.first);
            examples_->setRows(std::move(result.second));
        });
}

void PointDetails::inspect(const MetricRow& example) {
    const std::string id = session_.workspace().stageRunId(stage_);
    const std::string corpus = Workspace::testCorpusId(session_.selection().study()->report.plan);
    if (const RunEntry* run = session_.catalogue().run(id);
        run == nullptr || (!run->answersSaved && run->weightsOnHost == 0)) {
        session_.selection().selectPlace(corpus, example.transcript, example.step, "");
        emit session_.pageWanted(Page::Transcripts);
        emit session_.problem(
            "The study did not keep this run's weights, so this is the example without its answers. To see those, "
            "choose Edit a copy under Results, and keep the weights of every run.");
        return;
    }
    session_.inspectRun(id, isAboutStates(metric_) ? Page::States : Page::Generations, example.transcript, example.step,
                        corpus);
}

} // namespace statelens
