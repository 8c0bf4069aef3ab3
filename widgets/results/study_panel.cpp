#include "widgets/results/study_panel.h"

#include "widgets/results/differences_panel.h"
#include "widgets/results/export_menu.h"
#include "widgets/results/stages_panel.h"
#include "widgets/training/work_controls.h"

#include "support/lists.h"
#include <QScrollArea>

namespace statelens {
namespace {

/// Such as "Generated Alchemy · tiny · 3 seeds · test split".
std::string setupInShort(const StudyPlan& plan) {
    std::vector<std::string> parts;
    if (!plan.origin.data.empty()) {
        parts.push_back(plan.origin.data);
    }
    for (const StagePlan& stage : plan.stages) {
        if (stage.parent.empty()) {
            const std::string model = stage.settings.model.substr(0, stage.settings.model.find('@'));
            appendOnce(parts, isServerAddress(model) ? model : std::filesystem::path(model).filename().string());
        }
    }
    std::vector<std::int64_t> seeds;
    for (const Cell& cell : plan.cells) {
        appendOnce(seeds, cell.seed);
    }
    parts.push_back(seeds.size() == 1 ? "1 seed" : concat(seeds.size(), " seeds"));
    parts.push_back(plan.data.reportedSplit + " split");
    return join(parts, " · ");
}

} // namespace

StudyPanel::StudyPanel(Session& session)
    : Panel(session), studies_(titled(makeCombo("studies"), "Study")), run_(makeButton("Resume", "resumeStudy")),
      stop_(makeButton("Stop", "stopStudy")), fetch_(makeButton({}, "fetchStudy")),
      export_(makePrimaryButton("Export  ▾", "exportStudy")), remove_(makeButton("Delete", "removeStudy")),
      status_(makeLabel({}, "studyStatus")), figureGrid_(new QGridLayout), findings_(makeLabel({}, "findings")),
      note_(makeHint()), points_(new PointDetails(session)),
      details_(makeTabs("studyDetails", {{new StagesPanel(session), "Stages"},
                                         {points_, "Points, seeds and examples"},
                                         {new DifferencesPanel(session), "Paired differences"},
                                         {makeScrollArea(columnOf({findings_, note_, new QWidget}, 2)), "In words"}})) {
    studies_->setMinimumContentsLength(22);
    export_->setMenu(new ExportMenu(session, this));
    fetch_->hide();
    QHBoxLayout* top = rowOf({studies_, run_, stop_, status_, fetch_, remove_, copy_, export_});
    top->setStretch(3, 1);
    QScrollArea* findings = makeScrollArea(columnOf({questions_, warnings_, figureGrid_}, 2));
    content_ = columnOf({top, makeSplitter("studyParts", Qt::Vertical, {{findings, 5}, {details_, 2}})}, 1);
    invitation_ = makeInvitation();
    setLayout(rowOf({content_, invitation_}));

    connect(copy_, &QPushButton::clicked, this,
            [this] { emit session_.studyWanted(std::string(session_.selection().studyName())); });
    connect(studies_, &QComboBox::currentIndexChanged, this,
            [this] { session_.selection().selectStudy(chosenId(studies_)); });
    connect(run_, &QPushButton::clicked, this, [this] {
        resumeWork(session_, StudyShelf::idOf(session_.selection().studyName()),
                   session_.selection().study()->elsewhere, this);
    });
    connect(fetch_, &QPushButton::clicked, this, [this] {
        std::vector<RunFolder> runs;
        std::ranges::transform(runsToFetch(), std::back_inserter(runs), &RunEntry::folder);
        const std::string& name = session_.selection().studyName();
        session_.jobs().submit(fetchingJob(StudyShelf::idOf(name), name, std::move(runs)));
    });
    connect(stop_, &QPushButton::clicked, this,
            [this] { session_.launcher().stopWork(StudyShelf::idOf(session_.selection().studyName())); });
    connect(remove_, &QPushButton::clicked, this, &StudyPanel::removeStudy);
    connect(&session.jobs(), &JobBoard::changed, this, &StudyPanel::showProgress);
}

QWidget* StudyPanel::makeInvitation() {
    QPushButton* start = makePrimaryButton("Start a study…", "firstStudy");
    QPushButton* tour = makeButton("Take the Quick tour", "firstTour");
    connect(start, &QPushButton::clicked, this, [this] { emit session_.studyWanted(""); });
    connect(tour, &QPushButton::clicked, &session_.launcher(), &Launcher::startTour);
    return makeEmptyState(
        "There is no study yet",
        "A study trains several methods with several seeds. Its questions, answers and figures stand here.",
        rowOf({nullptr, start, tour, nullptr}));
}

void StudyPanel::refresh() {
    const StudyEntry* study = session_.selection().study();
    content_->setVisible(study != nullptr);
    invitation_->setVisible(study == nullptr);
    const std::pair shown(session_.selection().studyName(), study != nullptr && study->report.isFinished());
    if (std::exchange(shownStudy_, shown) != shown && details_->currentIndex() <= 1) {
        details_->setCurrentIndex(shown.second ? 1 : 0);
    }
    std::vector<Choice> choices;
    for (const StudyEntry& entry : session_.catalogue().studies) {
        choices.push_back({entry.report.plan.name, entry.report.plan.name});
    }
    setChoices(studies_, choices, session_.selection().studyName());
    const StudyReport none;
    showFigures(study != nullptr ? study->report : none);
    showProgress();
}

void StudyPanel::showFigures(const StudyReport& report) {
    while (plots_.size() < report.figures.size()) {
        const std::size_t index = plots_.size();
        figureGrid_->addWidget(plots_.emplace_back(new FigureCard), static_cast<int>(index / 2),
                               static_cast<int>(index % 2));
        connect(plots_.back(), &FigureCard::failed, &session_, &Session::problem);
        connect(plots_.back(), &FigureCard::pointClicked, this, [this, index](std::size_t series, std::size_t point) {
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
    questions_->display(report.questions);
    warnings_->display(report.warnings);
    findings_->setText(qs(join(report.findings, "\n")));
    findings_->setVisible(!report.findings.empty());
    note_->setText(
        report.stages.empty()
            ? ""
            : qs(report.plan.note) +
                  " Bands are standard errors over replicates, which are the dots, or one replicate's 95% interval, "
                  "which leaves out the seed. Click a point for its seeds, or a label to hide its line. Ctrl and the "
                  "wheel zoom.");
}

std::vector<const RunEntry*> StudyPanel::runsToFetch() const {
    std::vector<const RunEntry*> runs;
    if (const StudyEntry* study = session_.selection().study(); study != nullptr && !study->elsewhere.place.empty()) {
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
    const StudyEntry* study = session_.selection().study();
    const std::string id = StudyShelf::idOf(session_.selection().studyName());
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
    run_->setVisible(hasWork);
    stop_->setVisible(isHere || isElsewhere);
    const bool hasSpec = study != nullptr && study->report.plan.origin.spec.is_object();
    copy_->setEnabled(hasSpec);
    copy_->setToolTip(hasSpec ? ""
                              : "An earlier release did not keep this study's spec. Open its file under Experiments.");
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
        status_->clear();
    } else if (isHere) {
        status_->setText(describeJob(*job));
    } else if (study->report.isFinished()) {
        status_->setText(qs("Finished · " + setupInShort(study->report.plan)));
    } else if (!study->elsewhere.place.empty()) {
        status_->setText(describeElsewhere(study->elsewhere, describeProgress(study->report.stages)));
    } else {
        status_->setText((study->hasWorker ? "In the background: " : "Not running: ") +
                         qs(describeProgress(study->report.stages)));
    }
}

void StudyPanel::removeStudy() {
    const std::string name = session_.selection().studyName();
    if (confirm(this, "Delete the study " + qs(name) + " with the runs that no other study has? This cannot be undone.",
                "Delete")) {
        session_.launcher().removeStudy(name);
    }
}

} // namespace statelens
