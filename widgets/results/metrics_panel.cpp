#include "widgets/results/metrics_panel.h"

#include "evaluation/evaluation_file.h"
#include "evaluation/metric_warnings.h"
#include "widgets/parts/choices.h"

namespace statelens {
namespace {

TableRow rowOfMetric(const Metric& metric, const std::string& indent) {
    const MetricKind kind = kindOfMetric(metric.name);
    std::string baseline = "none";
    if (metric.baseline) {
        baseline = formatValue(metric, *metric.baseline) +
                   (kind.baselineTitle.empty() ? "" : ": " + asciiLower(kind.baselineTitle));
    }
    const bool isBelowBaseline = metric.baseline && metric.value < *metric.baseline;
    return {
        concat(indent, replaced(kind.title, "_", " "), metric.matching == "loose" ? " (loose)" : ""),
        {formatValue(metric, metric.value) + (isBelowBaseline ? " ⚠" : ""), isBelowBaseline ? Tone::Note : Tone::Plain},
        kind.isLoss ? TableCell() : TableCell(ShareBar{metric.value, 0, metric.interval, metric.baseline}),
        formatInterval(metric, metric.interval),
        metric.n,
        baseline,
        kind.explanation};
}

} // namespace

MetricsPanel::MetricsPanel(Session& session)
    : session_(session), runs_(makeCombo("metricsRun")), corpora_(makeCombo("metricsCorpus")),
      start_(makePrimaryButton("Evaluate", "evaluate")), stop_(makeButton("Stop", "stopEvaluation")),
      status_(makeLabel({}, "metricsStatus")), table_(new RowsView("metrics", "Metrics")), notes_(makeHint()),
      monitor_(new RunMonitor(session)) {
    table_->setSortingEnabled(false);
    table_->setPlaceholder("Evaluate measures every metric that suits the run and the transcripts, each with its "
                           "interval and its trivial baseline.");
    runs_->setMinimumContentsLength(44);
    corpora_->setMinimumContentsLength(24);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(rowOf({makeLabel("Run"), runs_, makeLabel("on"), corpora_, loose_, start_, stop_, nullptr}));
    layout->addWidget(status_);
    layout->addWidget(warnings_);
    layout->addWidget(makeSplitter("runMetrics", Qt::Vertical,
                                   {{table_, 3}, {makeCard(makeHeading("How it was trained"), monitor_), 2}}),
                      1);
    layout->addWidget(notes_);

    connect(runs_, &QComboBox::currentIndexChanged, this, [this] { session_.selection().selectRun(chosenId(runs_)); });
    connect(corpora_, &QComboBox::currentIndexChanged, this, [this] {
        pickedCorpus_ = chosenId(corpora_);
        load();
    });
    connect(start_, &QPushButton::clicked, this, [this] {
        session_.jobs().submit(
            evaluationJob(*run(), *session_.catalogue().corpus(chosenId(corpora_)), loose_->isChecked()));
    });
    loose_->setObjectName("metricsLoose");
    connect(loose_, &QCheckBox::toggled, this, &MetricsPanel::load);
    connect(stop_, &QPushButton::clicked, this, [this] { session_.jobs().stop(jobId()); });
    connect(&session.selection(), &SelectionModel::changed, this, &MetricsPanel::load);
    connect(&session.jobs(), &JobBoard::changed, this, &MetricsPanel::showProgress);
    connect(&reading_, &Requests::failed, &session, &Session::problem);
}

void MetricsPanel::showEvent(QShowEvent* /*event*/) {
    load();
}

const RunEntry* MetricsPanel::run() const {
    return session_.catalogue().run(chosenId(runs_));
}

std::string MetricsPanel::jobId() const {
    return evaluationJobId(chosenId(runs_), chosenId(corpora_));
}

void MetricsPanel::load() {
    if (!isVisible()) {
        return;
    }
    reading_.cancel();
    setChoices(runs_, runChoices(session_.catalogue()), session_.selection().runId());
    setChoices(corpora_, corpusChoices(session_.catalogue()),
               pickedCorpus_.empty() && run() != nullptr ? run()->devCorpus : pickedCorpus_);
    monitor_->follow(run() != nullptr ? std::vector{run()} : std::vector<const RunEntry*>());
    if (run() == nullptr || run()->hasStatus(RunStatus::Running)) {
        display({});
        return;
    }
    showProgress();
    reading_.ask(
        [file = Workspace::evaluationFile(run()->folder, *run()->record, chosenId(corpora_), loose_->isChecked()),
         world = worldOf(*run()->record).shared()](const Task&) {
            if (!std::filesystem::exists(file)) {
                return Evaluation();
            }
            Evaluation evaluation = readEvaluation(file);
            evaluation.warnings = warningsOf(evaluation, *world);
            return evaluation;
        },
        [this](const Evaluation& evaluation) { display(evaluation); });
}

void MetricsPanel::showProgress() {
    const JobStatus* job = session_.jobs().find(jobId());
    const bool isActive = job != nullptr && job->isActive();
    const bool isReady = run() != nullptr && !run()->hasStatus(RunStatus::Running) && corpora_->count() > 0;
    start_->setEnabled(isReady && !isActive);
    stop_->setEnabled(isActive);
    if (job != nullptr && job->state != JobState::Finished) {
        status_->setText(describeJob(*job));
    } else if (!isReady) {
        status_->setText("Choose a run that has finished or been stopped.");
    } else {
        const CorpusEntry* corpus = session_.catalogue().corpus(chosenId(corpora_));
        const bool isSeen =
            corpus != nullptr && hasSeenItsData(*run()->record) && corpus->file == run()->record->train.path;
        status_->setText(QString(table_->model()->rowCount() == 0 ? "Not evaluated on these transcripts yet. " : "") +
                         (!isSeen ? ""
                          : corpus->file == run()->record->dev.path
                              ? "This is about the part of the corpus that the run was not trained on."
                              : "The run was trained on this corpus."));
    }
}

void MetricsPanel::display(const Evaluation& evaluation) {
    Rows rows{{"Metric", "Value", "0 to 100%, with the interval and baseline", "95% interval", "n", "Trivial baseline",
               "What it measures"},
              {},
              6};
    for (const Metric& metric : evaluation.metrics) {
        rows.rows.push_back(rowOfMetric(metric, ""));
        for (const Metric& part : metric.parts) {
            rows.rows.push_back(rowOfMetric(part, "↳ "));
        }
    }
    table_->setRows(std::move(rows));
    QStringList notes;
    for (const std::string& note : notesOf(evaluation)) {
        notes.append(qs(note));
    }
    if (!evaluation.metrics.empty()) {
        notes.append("The intervals are over transcripts. They leave out the seed, since this is one run.");
    }
    warnings_->display(evaluation.warnings);
    notes_->setText(notes.join('\n'));
    showProgress();
}

} // namespace statelens
