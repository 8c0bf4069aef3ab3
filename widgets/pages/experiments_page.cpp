#include "widgets/pages/experiments_page.h"

#include "widgets/training/training_form.h"

#include <QPlainTextEdit>
#include <QSplitter>

namespace statelens {

ExperimentsPage::ExperimentsPage(Session& session)
    : session_(session), runs_(makeTable({"Run", "Method", "Model", "Status"}, 0, "runs")),
      status_(makeLabel({}, "runStatus")), stop_(makeButton("Stop", "stopRun")),
      resume_(makeButton("Resume", "resumeRun")), inspect_(makeButton("Inspect states", "inspectRun")),
      remove_(makeButton("Delete", "removeRun")), monitor_(new RunMonitor(session)) {
    auto* log = new QPlainTextEdit;
    log->setObjectName("runLog");
    log->setReadOnly(true);
    log->setMaximumHeight(76);
    auto* right = new QWidget;
    auto* column = new QVBoxLayout(right);
    column->addWidget(runs_, 2);
    column->addLayout(rowOf({stop_, resume_, inspect_, nullptr, remove_}));
    column->addWidget(status_);
    column->addWidget(monitor_, 4);
    column->addWidget(log);
    auto* splitter = new QSplitter;
    splitter->addWidget(new TrainingForm(session));
    splitter->addWidget(right);
    splitter->setStretchFactor(1, 1);
    setLayout(rowOf({splitter}));
    layout()->setContentsMargins(0, 0, 0, 0);

    connect(monitor_, &RunMonitor::noticesChanged, log, [log](const QStringList& notices) {
        if (const QString text = notices.join('\n'); text != log->toPlainText()) {
            log->setPlainText(text);
        }
    });
    connect(runs_, &QTreeWidget::itemSelectionChanged, this, [this] {
        if (const auto rows = runs_->selectedItems(); !rows.isEmpty()) {
            session_.selectRun(rows.front()->data(0, Qt::UserRole).toString().toStdString());
        }
    });
    connect(stop_, &QPushButton::clicked, this, [this] { session_.stopJob(jobIdOf(*session_.run())); });
    connect(resume_, &QPushButton::clicked, this, [this] {
        const RunEntry& run = *session_.run();
        run.study.empty() ? session_.resumeRun(run.id) : session_.resumeStudy(run.study);
    });
    connect(inspect_, &QPushButton::clicked, this, [this] { session_.inspectRun(session_.run()->id); });
    connect(remove_, &QPushButton::clicked, this, &ExperimentsPage::removeRun);
    connect(&session, &Session::selectionChanged, this, &ExperimentsPage::showRuns);
    connect(&session.jobs(), &JobBoard::changed, this, &ExperimentsPage::showRuns);
    showRuns();
}

std::string ExperimentsPage::jobIdOf(const RunEntry& run) const {
    return run.study.empty() ? run.id : StudyShelf::idOf(run.study);
}

QString ExperimentsPage::statusOf(const RunEntry& run) const {
    const JobStatus* job = session_.jobs().find(run.id);
    if (job != nullptr && (job->isActive() || job->state == JobState::Failed)) {
        return job->state == JobState::Waiting ? "waiting" : job->isActive() ? "running" : "failed";
    }
    if (run.hasWorker) {
        return "in the background";
    }
    return run.record ? qs(std::string(nameOf(run.record->status))) : "not started";
}

void ExperimentsPage::showRuns() {
    const QSignalBlocker quiet(runs_);
    const auto& runs = session_.catalogue().runs;
    while (runs_->topLevelItemCount() > std::ssize(runs)) {
        delete runs_->topLevelItem(0);
    }
    for (int index = 0; index < std::ssize(runs); ++index) {
        const RunEntry& run = runs[index];
        auto* row = index < runs_->topLevelItemCount() ? runs_->topLevelItem(index) : new QTreeWidgetItem(runs_);
        row->setData(0, Qt::UserRole, qs(run.id));
        row->setText(0, qs(run.name));
        row->setText(1, qs(run.settings.method));
        row->setText(2, qs(run.record ? run.record->baseModel : run.settings.model).section('/', -1));
        row->setText(3, statusOf(run));
        if (run.id == session_.selection().run && !row->isSelected()) {
            runs_->setCurrentItem(row);
        }
    }
    showSelectedRun();
}

void ExperimentsPage::showSelectedRun() {
    const RunEntry* run = session_.run();
    monitor_->follow(run);
    const JobStatus* job = run != nullptr ? session_.jobs().find(jobIdOf(*run)) : nullptr;
    const bool isFinished = run != nullptr && run->hasStatus(RunStatus::Finished);
    const bool isActive = job != nullptr && job->isActive() && !isFinished;
    const bool isIdle = run != nullptr && !isActive && !run->hasStatus(RunStatus::Running) && !run->hasWorker;
    stop_->setEnabled((isActive && job->state != JobState::Stopping) || (run != nullptr && run->hasWorker));
    resume_->setEnabled(isIdle && !isFinished);
    remove_->setEnabled(isIdle && run->study.empty());
    inspect_->setEnabled(run != nullptr && run->modelSaved);
    if (run == nullptr) {
        status_->setText("No runs yet. Fill in the form, and start one.");
    } else if (isActive || (job != nullptr && job->state == JobState::Failed)) {
        status_->setText(describeJob(*job));
    } else {
        status_->setText(run->record ? qs(run->record->message) : "Not started.");
    }
}

void ExperimentsPage::removeRun() {
    const RunEntry run = *session_.run();
    if (confirm(this, "Delete the run " + qs(run.name) + " with its model? This cannot be undone.", "Delete")) {
        session_.removeRun(run.id);
    }
}

} // namespace statelens
