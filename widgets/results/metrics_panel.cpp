#include "widgets/results/metrics_panel.h"

#include "evaluation/evaluation_file.h"
#include "evaluation/metric_warnings.h"
#include "widgets/parts/transcript_picker.h"

#include <QHeaderView>

namespace statelens {

MetricsPanel::MetricsPanel(Session& session)
    : session_(session), runs_(makeCombo("metricsRun")), corpora_(makeCombo("metricsCorpus")),
      start_(makeButton("Evaluate", "evaluate")), stop_(makeButton("Stop", "stopEvaluation")),
      status_(makeLabel({}, "metricsStatus")),
      table_(makeTable({"Metric", "Value", "95% interval", "n", "Trivial baseline", ""}, 5, "metrics")),
      notes_(makeHint()) {
    table_->header()->setMinimumSectionSize(130);
    runs_->setMinimumContentsLength(24);
    corpora_->setMinimumContentsLength(24);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(rowOf({makeLabel("Run"), runs_, makeLabel("on"), corpora_, loose_, start_, stop_, nullptr}));
    layout->addWidget(status_);
    layout->addWidget(warnings_);
    layout->addWidget(table_, 1);
    layout->addWidget(notes_);

    connect(runs_, &QComboBox::currentIndexChanged, this, [this] { session_.selectRun(chosenId(runs_)); });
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
    connect(&session, &Session::selectionChanged, this, &MetricsPanel::load);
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
    setChoices(runs_, runChoices(session_.catalogue()), session_.selection().run);
    setChoices(corpora_, corpusChoices(session_.catalogue()),
               pickedCorpus_.empty() && run() != nullptr ? run()->devCorpus : pickedCorpus_);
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
        status_->setText(QString(table_->topLevelItemCount() == 0 ? "Not evaluated on these transcripts yet. " : "") +
                         (!isSeen ? ""
                          : corpus->file == run()->record->dev.path
                              ? "This is about the part of the corpus that the run was not trained on."
                              : "The run was trained on this corpus."));
    }
}

void MetricsPanel::display(const Evaluation& evaluation) {
    table_->clear();
    const auto addRow = [this](const Metric& metric, const std::string& indent) {
        const auto text = [&](double value) { return qs(formatValue(metric, value)); };
        new QTreeWidgetItem(table_, {qs(indent + metric.name + (metric.matching == "loose" ? " (loose)" : "")),
                                     text(metric.value), qs(formatInterval(metric, metric.interval)),
                                     QString::number(metric.n), metric.baseline ? text(*metric.baseline) : "none"});
    };
    QStringList notes;
    for (const Metric& metric : evaluation.metrics) {
        addRow(metric, "");
        for (const Metric& part : metric.parts) {
            addRow(part, "    ");
        }
    }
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
