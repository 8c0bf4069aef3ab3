#include "widgets/training/runs_panel.h"

#include "widgets/dialogs/dialog_frame.h"
#include "widgets/training/run_table.h"
#include "widgets/training/work_controls.h"

#include "support/lists.h"
#include <QLineEdit>

namespace statelens {
namespace {

/// A stage is stopped and resumed with its study.
std::string jobIdOf(const RunEntry& run) {
    return run.study.empty() ? run.id : StudyShelf::idOf(run.study);
}

} // namespace

RunsPanel::RunsPanel(Session& session)
    : Panel(session), runs_(new RowsView("runs", "Runs")), showsStages_(new QCheckBox("Studies' runs")),
      status_(makeLabel({}, "runStatus")), stop_(makeButton("Stop", "stopRun")),
      resume_(makeButton("Resume", "resumeRun")), inspect_(makeButton("Inspect", "inspectRun")),
      fetch_(makeButton("Fetch weights", "fetchRun")), clone_(makeButton("Copy", "cloneRun")),
      rename_(makeButton("Rename", "renameRun", Qt::Key_F2)), remove_(makeButton("Delete", "removeRun")),
      monitor_(new RunMonitor(session)) {
    runs_->setPlaceholder("No runs yet. Fill in the form, and start one.");
    showsStages_->setChecked(true);
    showsStages_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    fetch_->hide();
    auto* log = titled(new QPlainTextEdit, "The run's log");
    log->setObjectName("runLog");
    log->setReadOnly(true);
    log->setPlaceholderText("The selected run has said nothing.");
    QLineEdit* filter = makeField("runFilter", "Filter by name, method, study or any setting");
    filter->setClearButtonEnabled(true);
    evaluate_->setToolTip("Measures the selected runs on their dev data, and adds the metrics to the table.");
    clone_->setToolTip("Fills the form with this run's data and settings.");
    QWidget* table = columnOf({rowOf({filter, showsStages_}), runs_,
                               rowOf({inspect_, evaluate_, clone_, rename_, remove_, nullptr, fetch_, stop_, resume_}),
                               status_, warnings_},
                              1);
    QTabWidget* details = makeTabs("runTabs", {{makeCard(nullptr, monitor_), "Curves"}, {log, "Log"}});
    setLayout(rowOf({makeSplitter("runParts", Qt::Vertical, {{table, 6}, {details, 5}})}));

    connect(filter, &QLineEdit::textChanged, runs_, &RowsView::setFilter);
    connect(runs_, &RowsView::rowsSelected, this, &RunsPanel::showSelectedRun);
    connect(evaluate_, &QPushButton::clicked, this, &RunsPanel::evaluateSelected);
    connect(&scoring_, &Requests::failed, &session, &Session::problem);
    connect(&session.store(), &WorkspaceStore::catalogueChanged, this, [this] { areScoresStale_ = true; });
    follow(&session.store(), &WorkspaceStore::catalogueChanged);
    connect(monitor_, &RunMonitor::noticesChanged, log, [log](const QStringList& notices) {
        if (const QString text = notices.join('\n'); text != log->toPlainText()) {
            log->setPlainText(text);
        }
    });
    connect(runs_, &RowsView::rowChosen, this,
            [this](int row) { session_.selection().selectRun(std::string(ids_.at(row))); });
    connect(runs_, &RowsView::rowOpened, inspect_, &QPushButton::click);
    connect(stop_, &QPushButton::clicked, this,
            [this] { session_.launcher().stopWork(jobIdOf(*session_.selection().run())); });
    connect(resume_, &QPushButton::clicked, this, [this] {
        const RunEntry& run = *session_.selection().run();
        resumeWork(session_, jobIdOf(run), run.elsewhere, this);
    });
    connect(fetch_, &QPushButton::clicked, this,
            [this] { session_.launcher().fetchWeights(session_.selection().run()->id); });
    connect(inspect_, &QPushButton::clicked, this, [this] {
        const RunEntry& first = *session_.selection().run();
        const Page page = first.record->abilities.states ? Page::States : Page::Generations;
        std::vector<std::string> ids;
        std::ranges::transform(selectedRuns(), std::back_inserter(ids), &RunEntry::id);
        if (ids.size() > 1) {
            session_.inspectRuns(ids, page, "", 0, std::string(first.devCorpus), "");
        } else {
            session_.inspectRun(first.id, page);
        }
    });
    connect(clone_, &QPushButton::clicked, this,
            [this] { session_.launcher().offerCopy(*session_.selection().run()); });
    connect(rename_, &QPushButton::clicked, this, &RunsPanel::renameRun);
    connect(remove_, &QPushButton::clicked, this, &RunsPanel::removeRun);
    follow(showsStages_, &QCheckBox::toggled);
    follow(&session.jobs(), &JobBoard::changed);
}

std::string RunsPanel::statusOf(const RunEntry& run) const {
    const JobStatus* job = session_.jobs().find(run.id);
    if (job != nullptr && (job->isActive() || job->state == JobState::Failed)) {
        return job->state == JobState::Waiting ? "waiting" : job->isActive() ? "running" : "failed";
    }
    if (session_.jobs().isActive(submissionJobId(run.id))) {
        return "starting";
    }
    if (run.elsewhere.isActive && !run.hasStatus(RunStatus::Finished) && !run.elsewhere.doubt.empty()) {
        return "no answer";
    }
    if (run.status.state == StageState::Running || run.status.state == StageState::Queued) {
        return concat(nameOf(run.status.state), " ", run.elsewhere.place);
    }
    if (run.status.state == StageState::Failed) {
        return "failed";
    }
    return run.hasWorker ? "in the background" : run.record ? std::string(nameOf(run.record->status)) : "not started";
}

void RunsPanel::refresh() {
    std::vector<ListedRun> listed;
    ids_.clear();
    const std::map<std::string, std::size_t>& colours = session_.windowState().runColours;
    for (const RunEntry& run : session_.catalogue().runs) {
        if (run.study.empty() || showsStages_->isChecked()) {
            listed.push_back(
                {&run, statusOf(run), colours.contains(run.id) ? std::optional(colours.at(run.id)) : std::nullopt});
            ids_.push_back(run.id);
        }
    }
    runs_->setRows(tableOfRuns(listed, scores_, session_.catalogue()));
    // Marking the run would undo a selection of several that it is among.
    const auto row = static_cast<int>(std::ranges::find(ids_, session_.selection().runId()) - ids_.begin());
    if (std::ranges::count(runs_->selectedRows(), row) == 0) {
        runs_->markRow(row);
    }
    showSelectedRun();
    readScores();
}

void RunsPanel::readScores() {
    if (scoring_.isBusy() || !std::exchange(areScoresStale_, false)) {
        return;
    }
    scoring_.ask([workspace = session_.workspace(), catalogue = session_.catalogue()](
                     const Task& task) { return readRunScores(workspace, catalogue, task); },
                 [this](std::map<std::string, RunScores> scores) {
                     scores_ = std::move(scores);
                     refresh();
                 });
}

std::vector<const RunEntry*> RunsPanel::selectedRuns() const {
    std::vector<const RunEntry*> runs;
    if (const RunEntry* first = session_.selection().run()) {
        runs.push_back(first);
    }
    for (const int row : runs_->selectedRows()) {
        if (const RunEntry* run = session_.catalogue().run(ids_.at(row))) {
            appendOnce(runs, run);
        }
    }
    return runs;
}

bool RunsPanel::canEvaluate(const RunEntry& run) const {
    return run.study.empty() && run.canAnswer() && !run.hasStatus(RunStatus::Running) &&
           session_.catalogue().corpus(run.devCorpus) != nullptr;
}

void RunsPanel::evaluateSelected() {
    for (const RunEntry* run : selectedRuns()) {
        if (canEvaluate(*run)) {
            session_.jobs().submit(evaluationJob(*run, *session_.catalogue().corpus(run->devCorpus), false));
        }
    }
}

void RunsPanel::showSelectedRun() {
    const RunEntry* run = session_.selection().run();
    const std::vector<const RunEntry*> selected = selectedRuns();
    monitor_->follow(selected);
    evaluate_->setEnabled(std::ranges::any_of(selected, [&](const RunEntry* one) { return canEvaluate(*one); }));
    warnings_->display(run != nullptr && run->record ? run->record->warnings : Warnings());
    const JobStatus* job = run != nullptr ? session_.jobs().find(jobIdOf(*run)) : nullptr;
    for (const std::string& id : run != nullptr ? std::vector{submissionJobId(jobIdOf(*run)), fetchingJobId(run->id)}
                                                : std::vector<std::string>()) {
        job = session_.jobs().isActive(id) ? session_.jobs().find(id) : job;
    }
    const bool isFinished = run != nullptr && run->hasStatus(RunStatus::Finished);
    const bool isFetching = run != nullptr && session_.jobs().isActive(fetchingJobId(run->id));
    const bool isActive = job != nullptr && job->isActive() && !isFinished;
    const bool isElsewhere = run != nullptr && (run->hasWorker || (run->elsewhere.isActive && !isFinished));
    const bool isIdle = run != nullptr && !isActive && !run->hasStatus(RunStatus::Running) && !isElsewhere;
    const bool hasWeightsOnHost = run != nullptr && run->weightsOnHost > 0;
    stop_->setEnabled((isActive && job->state != JobState::Stopping) || isElsewhere);
    resume_->setEnabled((isIdle || (run != nullptr && run->elsewhere.isOfAnotherAccount)) && !isFinished);
    remove_->setEnabled(run != nullptr && run->study.empty() && (isIdle || !run->elsewhere.doubt.empty()));
    inspect_->setEnabled(run != nullptr && (run->answersSaved || hasWeightsOnHost));
    fetch_->setVisible(hasWeightsOnHost);
    fetch_->setEnabled(!isFetching);
    fetch_->setText(hasWeightsOnHost ? qs(concat("Fetch ", formatBytes(run->weightsOnHost))) : "");
    clone_->setEnabled(run != nullptr);
    rename_->setEnabled(run != nullptr);
    if (run == nullptr) {
        status_->clear();
    } else if (isActive || isFetching || (job != nullptr && job->state == JobState::Failed)) {
        status_->setText(describeJob(*job));
    } else if (!run->elsewhere.place.empty() && !isFinished) {
        const StageStatus& status = run->status;
        status_->setText(describeElsewhere(
            run->elsewhere, concat(nameOf(status.state), status.message.empty() ? "" : ", ", status.message)));
    } else {
        const bool hasFailed = run->status.state == StageState::Failed;
        status_->setText(run->record ? qs(run->record->message)
                                     : qs(hasFailed ? "Failed: " + run->status.message : "Not started."));
    }
}

void RunsPanel::renameRun() {
    auto* dialog = new DialogFrame(this, "Rename the run", "Rename");
    auto* name = titled(new QLineEdit(qs(session_.selection().run()->name)), "New name");
    name->setObjectName("newName");
    name->setMaxLength(200);
    name->selectAll();
    dialog->content->addWidget(name);
    dialog->content->addWidget(makeHint("Its folder keeps its name, so that scripts and other runs still find it."));
    connect(dialog, &QDialog::accepted, this, [this, name, id = session_.selection().run()->id] {
        session_.launcher().renameRun(id, name->text().toStdString());
    });
    dialog->open();
    name->setFocus();
}

void RunsPanel::removeRun() {
    const RunEntry run = *session_.selection().run();
    if (confirm(this, "Delete the run " + qs(run.name) + " with its model? This cannot be undone.", "Delete")) {
        session_.launcher().removeRun(run.id);
    }
}

} // namespace statelens
