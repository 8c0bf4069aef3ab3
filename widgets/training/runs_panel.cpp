#include "widgets/training/runs_panel.h"

#include "widgets/dialogs/dialog_frame.h"
#include "widgets/training/work_controls.h"
#include "workspace/command_lines.h"

#include <QLineEdit>

namespace statelens {
namespace {

/// A stage is stopped and resumed with its study.
std::string jobIdOf(const RunEntry& run) {
    return run.study.empty() ? run.id : StudyShelf::idOf(run.study);
}

TableCell cellOf(const TrainingSettings& settings, const SettingField& field) {
    if (!belongsTo(field.name, methodNamed(settings.method))) {
        return {};
    }
    const Json value = std::visit([&](auto member) { return Json(settings.*member); }, field.member);
    if (field.name == "max-steps" && settings.maxSteps == 0) {
        return {"by epochs", 0.0};
    }
    return value.is_number() ? TableCell(plainText(value), value.get<double>()) : TableCell(plainText(value));
}

} // namespace

RunsPanel::RunsPanel(Session& session)
    : Panel(session), runs_(new RowsView("runs")), showsStages_(new QCheckBox("Studies' runs")),
      status_(makeLabel({}, "runStatus")), stop_(makeButton("Stop", "stopRun")),
      resume_(makeButton("Resume", "resumeRun")), inspect_(makeButton("Inspect", "inspectRun")),
      fetch_(makeButton("Fetch weights", "fetchRun")), clone_(makeButton("Clone", "cloneRun")),
      rename_(makeButton("Rename", "renameRun", Qt::Key_F2)), remove_(makeButton("Delete", "removeRun")),
      monitor_(new RunMonitor(session)) {
    runs_->setPlaceholder("No runs yet. Fill in the form, and start one.");
    showsStages_->setChecked(true);
    showsStages_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    fetch_->hide();
    auto* log = new QPlainTextEdit;
    log->setObjectName("runLog");
    log->setReadOnly(true);
    QWidget* table = columnOf({runs_, rowOf({stop_, resume_, inspect_, fetch_, clone_, rename_, remove_, nullptr}),
                               rowOf({status_, showsStages_}), warnings_},
                              0);
    setLayout(rowOf({makeSplitter("runDetails", Qt::Vertical, {{table, 4}, {monitor_, 4}, {log, 1}})}));

    connect(monitor_, &RunMonitor::noticesChanged, log, [log](const QStringList& notices) {
        if (const QString text = notices.join('\n'); text != log->toPlainText()) {
            log->setPlainText(text);
        }
    });
    connect(runs_, &RowsView::rowChosen, this, [this](int row) { session_.selectRun(std::string(ids_.at(row))); });
    connect(runs_, &RowsView::rowOpened, inspect_, &QPushButton::click);
    connect(stop_, &QPushButton::clicked, this, [this] { session_.stopWork(jobIdOf(*session_.run())); });
    connect(resume_, &QPushButton::clicked, this, [this] {
        const RunEntry& run = *session_.run();
        resumeWork(session_, jobIdOf(run), run.elsewhere, this);
    });
    connect(fetch_, &QPushButton::clicked, this, [this] { session_.fetchWeights(session_.run()->id); });
    connect(inspect_, &QPushButton::clicked, this, [this] {
        session_.inspectRun(session_.run()->id,
                            session_.run()->record->abilities.states ? Page::States : Page::Generations);
    });
    connect(clone_, &QPushButton::clicked, this, &RunsPanel::cloneRun);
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
    const Catalogue& catalogue = session_.catalogue();
    std::vector<TrainingSettings> settings;
    std::map<std::string, const RunEntry*> byFolder;
    Rows rows{{"Run", "Status"}};
    ids_.clear();
    for (const RunEntry& run : catalogue.runs) {
        byFolder[run.folder.path()] = &run;
        if (run.study.empty() || showsStages_->isChecked()) {
            const std::string status = statusOf(run);
            rows.rows.push_back({run.name, {status, status == "failed" ? Tone::Bad : Tone::Plain}});
            rows.rows.back().front().swatch =
                session_.windowState().runColours.contains(run.id) ? session_.colourOf(run.id) : Qt::transparent;
            settings.push_back(run.settings);
            ids_.push_back(run.id);
        }
    }
    for (TrainingSettings& one : settings) {
        one.model = byFolder.contains(one.model) ? byFolder[one.model]->name : one.model;
    }
    const std::vector<std::string> differing = differingSettings(settings);
    for (const SettingField& field : settingFields()) {
        if (field.name == "method" || std::ranges::count(differing, field.name) > 0) {
            rows.headers.append(qs(field.label));
            for (std::size_t index = 0; index < settings.size(); ++index) {
                rows.rows[index].push_back(cellOf(settings[index], field));
            }
        }
    }
    runs_->setRows(std::move(rows));
    runs_->markRow(static_cast<int>(std::ranges::find(ids_, session_.selection().run) - ids_.begin()));
    showSelectedRun();
}

void RunsPanel::showSelectedRun() {
    const RunEntry* run = session_.run();
    monitor_->follow(run);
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
        status_->setText(run->record ? qs(run->record->message) : "Not started.");
    }
}

void RunsPanel::cloneRun() {
    const RunEntry& run = *session_.run();
    emit session_.planWanted({"", run.trainCorpus,
                              run.devCorpus == run.trainCorpus || !run.study.empty() ? "" : run.devCorpus,
                              run.settings});
}

void RunsPanel::renameRun() {
    auto* dialog = new DialogFrame(this, "Rename the run", "Rename");
    auto* name = new QLineEdit(qs(session_.run()->name));
    name->setObjectName("newName");
    name->setMaxLength(200);
    name->selectAll();
    dialog->content->addWidget(name);
    dialog->content->addWidget(makeHint("Its folder keeps its name, so that scripts and other runs still find it."));
    connect(dialog, &QDialog::accepted, this,
            [this, name, id = session_.run()->id] { session_.renameRun(id, name->text().toStdString()); });
    dialog->open();
    name->setFocus();
}

void RunsPanel::removeRun() {
    const RunEntry run = *session_.run();
    if (confirm(this, "Delete the run " + qs(run.name) + " with its model? This cannot be undone.", "Delete")) {
        session_.removeRun(run.id);
    }
}

} // namespace statelens
