#include "widgets/results/study_panel.h"

#include "widgets/results/differences_panel.h"
#include "widgets/results/export_menu.h"
#include "widgets/results/stages_panel.h"
#include "widgets/training/work_controls.h"

#include <QScrollArea>

namespace statelens {

StudyPanel::StudyPanel(Session& session)
    : Panel(session), studies_(makeCombo("studies")), run_(makeButton("Resume", "resumeStudy")),
      stop_(makeButton("Stop", "stopStudy")), fetch_(makeButton({}, "fetchStudy")),
      export_(makeButton("Export", "exportStudy")), remove_(makeButton("Delete", "removeStudy")),
      status_(makeLabel({}, "studyStatus")), figureGrid_(new QGridLayout), findings_(makeLabel({}, "findings")),
      note_(makeHint()), points_(new PointDetails(session)),
      details_(makeTabs("studyDetails", {{new StagesPanel(session), "Stages"},
                                         {points_, "Points, seeds and examples"},
                                         {new DifferencesPanel(session), "Paired differences"}})) {
    studies_->setMinimumContentsLength(22);
    export_->setMenu(new ExportMenu(session, this));
    fetch_->hide();
    QHBoxLayout* top = rowOf({studies_, run_, stop_, status_, fetch_, export_, remove_});
    top->setStretch(3, 1);
    auto* scroll = new QScrollArea;
    scroll->setWidget(columnOf({warnings_, findings_, figureGrid_, note_}, 2));
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(top);
    layout->addWidget(makeSplitter("study", Qt::Vertical, {{scroll, 7}, {details_, 4}}), 1);

    connect(studies_, &QComboBox::currentIndexChanged, this, [this] { session_.selectStudy(chosenId(studies_)); });
    connect(run_, &QPushButton::clicked, this, [this] {
        resumeWork(session_, StudyShelf::idOf(session_.selection().study), session_.study()->elsewhere, this);
    });
    connect(fetch_, &QPushButton::clicked, this, [this] {
        std::vector<RunFolder> runs;
        std::ranges::transform(runsToFetch(), std::back_inserter(runs), &RunEntry::folder);
        const std::string& name = session_.selection().study;
        session_.jobs().submit(fetchingJob(StudyShelf::idOf(name), name, std::move(runs)));
    });
    connect(stop_, &QPushButton::clicked, this,
            [this] { session_.stopWork(StudyShelf::idOf(session_.selection().study)); });
    connect(remove_, &QPushButton::clicked, this, &StudyPanel::removeStudy);
    connect(&session.jobs(), &JobBoard::changed, this, &StudyPanel::showProgress);
}

void StudyPanel::refresh() {
    std::vector<Choice> choices;
    for (const StudyEntry& entry : session_.catalogue().studies) {
        choices.push_back({entry.report.plan.name, entry.report.plan.name});
    }
    setChoices(studies_, choices, session_.selection().study);
    const StudyReport none;
    showFigures(session_.study() != nullptr ? session_.study()->report : none);
    showProgress();
}

void StudyPanel::showFigures(const StudyReport& report) {
    while (plots_.size() < report.figures.size()) {
        const std::size_t index = plots_.size();
        figureGrid_->addWidget(plots_.emplace_back(new FigurePlot), static_cast<int>(index / 2),
                               static_cast<int>(index % 2));
        connect(plots_.back(), &FigurePlot::failed, &session_, &Session::problem);
        connect(plots_.back(), &FigurePlot::pointClicked, this, [this, index](std::size_t series, std::size_t point) {
            details_->setCurrentWidget(points_);
            points_->choosePoint(index, series, point);
        });
    }
    for (std::size_t index = 0; index < plots_.size(); ++index) {
        plots_[index]->setVisible(index < report.figures.size());
        if (index < report.figures.size()) {
            plots_[index]->display(report.figures[index], stylesOf(report.figures));
        }
    }
    warnings_->display(report.warnings);
    findings_->setText(qs(join(report.findings, "\n")));
    findings_->setVisible(!report.findings.empty());
    note_->setText(
        report.stages.empty()
            ? ""
            : qs(report.plan.note) +
                  " Bands are standard errors over replicates, which are the dots, or one replicate's 95% interval, "
                  "which leaves out the seed.");
}

std::vector<const RunEntry*> StudyPanel::runsToFetch() const {
    std::vector<const RunEntry*> runs;
    if (const StudyEntry* study = session_.study(); study != nullptr && !study->elsewhere.place.empty()) {
        for (const StagePlan& stage : study->report.plan.stages) {
            const RunEntry* run = session_.catalogue().run(session_.workspace().stageRunId(stage.key));
            if (run != nullptr && run->weightsOnHost > 0 && run->hasStatus(RunStatus::Finished)) {
                runs.push_back(run);
            }
        }
    }
    return runs;
}

void StudyPanel::showProgress() {
    const StudyEntry* study = session_.study();
    const std::string id = StudyShelf::idOf(session_.selection().study);
    const JobStatus* job =
        session_.jobs().find(session_.jobs().isActive(submissionJobId(id)) ? submissionJobId(id) : id);
    const bool isHere = job != nullptr && job->isActive();
    const bool isElsewhere = study != nullptr && (study->hasWorker || study->elsewhere.isActive);
    const bool hasFailed = study != nullptr && study->report.count(StageState::Failed) > 0;
    const bool isFinished = study != nullptr && study->report.isFinished();
    const bool hasWork = study != nullptr && (!isFinished || study->report.canBeRefreshed);
    run_->setEnabled(hasWork && (hasFailed || !(isHere || isElsewhere)));
    run_->setText(hasFailed ? "Retry" : isFinished && hasWork ? "Update" : "Resume");
    stop_->setEnabled(isHere || isElsewhere);
    export_->setEnabled(study != nullptr);
    // A host that never answers again must not keep its study in the workspace for good.
    remove_->setEnabled(study != nullptr && !isHere && (!isElsewhere || !study->elsewhere.doubt.empty()));
    std::uint64_t bytes = 0;
    for (const RunEntry* run : runsToFetch()) {
        bytes += run->weightsOnHost;
    }
    fetch_->setVisible(bytes > 0);
    fetch_->setEnabled(!session_.jobs().isActive(fetchingJobId(id)));
    fetch_->setText(qs(concat("Fetch weights (", formatBytes(bytes), ")")));
    if (study == nullptr) {
        status_->setText("No study yet. Take the Quick tour on the Start page, or start a study under Experiments.");
    } else if (isHere) {
        status_->setText(describeJob(*job));
    } else if (study->report.isFinished()) {
        status_->setText(
            "Finished. Click a point for its seeds, or the legend to hide a series. Ctrl and the wheel zoom.");
    } else if (!study->elsewhere.place.empty()) {
        status_->setText(describeElsewhere(study->elsewhere, describeProgress(study->report.stages)));
    } else {
        status_->setText((study->hasWorker ? "In the background: " : "Not running: ") +
                         qs(describeProgress(study->report.stages)));
    }
}

void StudyPanel::removeStudy() {
    const std::string name = session_.selection().study;
    if (confirm(this, "Delete the study " + qs(name) + " with the runs that no other study has? This cannot be undone.",
                "Delete")) {
        session_.removeStudy(name);
    }
}

} // namespace statelens
