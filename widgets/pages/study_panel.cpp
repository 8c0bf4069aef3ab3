#include "widgets/pages/study_panel.h"

#include "support/files.h"

#include <QAction>
#include <QFileDialog>
#include <QScrollArea>

namespace statelens {

StudyPanel::StudyPanel(Session& session)
    : session_(session), studies_(makeCombo("studies")), run_(makeButton("Resume", "resumeStudy")),
      stop_(makeButton("Stop", "stopStudy")), export_(makeButton("Export…", "exportStudy")),
      status_(makeLabel({}, "studyStatus")), figureRow_(new QHBoxLayout), findings_(makeLabel({}, "findings")),
      note_(makeHint()), stages_(makeTable({"Stage", "Status"}, 0, "stages")), monitor_(new RunMonitor(session)) {
    studies_->setMinimumContentsLength(22);
    QHBoxLayout* top = rowOf({studies_, run_, stop_, export_, status_});
    top->setStretch(4, 1);
    auto* figures = new QWidget;
    figures->setLayout(figureRow_);
    figureRow_->setContentsMargins(0, 0, 0, 0);
    auto* scroll = new QScrollArea;
    scroll->setWidget(figures);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    QHBoxLayout* below = rowOf({stages_, monitor_});
    below->setStretch(0, 2);
    below->setStretch(1, 3);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(top);
    layout->addWidget(scroll, 6);
    layout->addWidget(findings_);
    layout->addWidget(note_);
    layout->addLayout(below, 3);

    connect(studies_, &QComboBox::currentIndexChanged, this, [this] { session_.selectStudy(chosenId(studies_)); });
    connect(run_, &QPushButton::clicked, this, [this] {
        pickedStage_.clear();
        session_.resumeStudy(session_.selection().study);
    });
    connect(stop_, &QPushButton::clicked, this,
            [this] { session_.stopJob(StudyShelf::idOf(session_.selection().study)); });
    connect(export_, &QPushButton::clicked, this, &StudyPanel::exportRows);
    connect(stages_, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* row) {
        pickedStage_ = row->text(1) == "running" ? "" : row->data(0, Qt::UserRole).toString().toStdString();
        showProgress();
    });
    connect(&session, &Session::selectionChanged, this, &StudyPanel::showFigures);
    connect(&session.jobs(), &JobBoard::changed, this, &StudyPanel::showProgress);
    connect(&exporting_, &Requests::failed, &session, &Session::problem);
    showFigures();
}

void StudyPanel::addPlot() {
    auto* plot = plots_.emplace_back(new FigurePlot);
    figureRow_->addWidget(plot);
    connect(plot, &FigurePlot::stageClicked, this,
            [this](const std::string& key) { session_.inspectRun(session_.workspace().stageRunId(key)); });
    auto* save = new QAction("Save as PDF or PNG…", plot);
    plot->addAction(save);
    plot->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(save, &QAction::triggered, this, [this, plot] {
        const QString file =
            QFileDialog::getSaveFileName(this, "Save the figure", "figure.pdf", "Figures (*.pdf *.png)");
        if (!file.isEmpty() && !plot->save(file)) {
            emit session_.problem(file + ": cannot be written");
        }
    });
}

void StudyPanel::showFigures() {
    std::vector<Choice> choices;
    for (const StudyEntry& entry : session_.catalogue().studies) {
        choices.push_back({entry.report.plan.name, entry.report.plan.name});
    }
    setChoices(studies_, choices, session_.selection().study);
    const StudyReport report = session_.study() != nullptr ? session_.study()->report : StudyReport();
    while (plots_.size() < report.figures.size()) {
        addPlot();
    }
    for (std::size_t index = 0; index < plots_.size(); ++index) {
        plots_[index]->setVisible(index < report.figures.size());
        if (index < report.figures.size()) {
            plots_[index]->display(report.figures[index]);
        }
    }
    findings_->setText(qs(join(report.findings, "\n")));
    findings_->setVisible(!report.findings.empty());
    note_->setText(report.stages.empty()
                       ? ""
                       : qs(report.plan.note) +
                             " Bars are standard errors over replicates, or for one replicate a 95% interval.");
    showProgress();
}

void StudyPanel::showProgress() {
    const StudyEntry* study = session_.study();
    const JobStatus* job = session_.jobs().find(StudyShelf::idOf(session_.selection().study));
    const bool isHere = job != nullptr && job->isActive();
    const bool isElsewhere = study != nullptr && (study->hasWorker || study->isOnSlurm);
    const bool hasFailed = study != nullptr && study->report.count(StageState::Failed) > 0;
    run_->setEnabled(study != nullptr && !study->report.isFinished() && (hasFailed || !(isHere || isElsewhere)));
    run_->setText(hasFailed ? "Retry" : "Resume");
    stop_->setEnabled(isHere || isElsewhere);
    export_->setEnabled(study != nullptr);
    if (study == nullptr) {
        status_->setText("No study yet. Take the Quick tour on the Start page, or start a study under Experiments.");
    } else if (isHere) {
        status_->setText(describeJob(*job));
    } else if (study->report.isFinished()) {
        status_->setText("Finished. Click a point to inspect its run.");
    } else {
        status_->setText((study->isOnSlurm   ? "On Slurm: "
                          : study->hasWorker ? "In the background: "
                                             : "Not running: ") +
                         qs(describeProgress(study->report)));
    }
    showStages(study);
}

void StudyPanel::showStages(const StudyEntry* study) {
    const int count = study != nullptr ? static_cast<int>(study->report.stages.size()) : 0;
    if (stages_->topLevelItemCount() != count) {
        stages_->clear();
    }
    int followed = -1;
    bool followsRunning = false;
    for (int index = 0; index < count; ++index) {
        const StagePlan& stage = study->report.plan.stages[index];
        const StageStatus& status = study->report.stages[index];
        auto* row = index < stages_->topLevelItemCount() ? stages_->topLevelItem(index) : new QTreeWidgetItem(stages_);
        row->setText(0,
                     qs(stage.name + (status.state == StageState::Failed ? ": " + status.message : "")).simplified());
        row->setData(0, Qt::UserRole, qs(stage.key));
        row->setToolTip(0, plainTip(qs(stage.name + "\n" + status.message).trimmed()));
        row->setText(1, qs(std::string(nameOf(status.state))));
        row->setData(1, Qt::ForegroundRole, status.state == StageState::Failed ? QVariant(colours::wrong) : QVariant());
        const bool isRunning = status.state == StageState::Running;
        if (pickedStage_.empty() ? isRunning || (!followsRunning && status.state == StageState::Done)
                                 : stage.key == pickedStage_) {
            followed = index;
            followsRunning = isRunning;
        }
    }
    if (stages_->currentItem() != stages_->topLevelItem(followed)) {
        stages_->setCurrentItem(stages_->topLevelItem(followed));
    }
    monitor_->follow(followed < 0 ? nullptr
                                  : session_.catalogue().run(
                                        session_.workspace().stageRunId(study->report.plan.stages[followed].key)));
}

void StudyPanel::exportRows() {
    const StudyPlan plan = session_.study()->report.plan;
    const std::string file = QFileDialog::getSaveFileName(this, "Export a row for each replicate",
                                                          qs(plan.name + ".csv"), "Tables (*.csv *.json)")
                                 .toStdString();
    if (!file.empty()) {
        exporting_.ask(
            [plan, file, store = session_.workspace().studies().store()](const Task&) {
                const std::vector<ResultRow> rows = readResults(store, plan);
                return writeFileAtomically(file, file.ends_with(".json") ? toJsonLine(toJson(plan, rows))
                                                                         : toCsv(plan, rows)),
                       true;
            },
            [](bool) {});
    }
}

} // namespace statelens
