#include "widgets/pages/inside_page.h"

#include "widgets/inside/lens_panel.h"
#include "widgets/inside/patching_panel.h"
#include "widgets/inside/probes_panel.h"
#include "widgets/inside/steering_panel.h"
#include "widgets/parts/choices.h"
#include "widgets/states/state_grid_model.h"

namespace statelens {
namespace {

ToolPanel* toolAt(const QTabWidget& tabs, int index) {
    return qobject_cast<ToolPanel*>(tabs.widget(index));
}

} // namespace

InsidePage::InsidePage(Session& session)
    : Panel(session), runs_(titled(makeCombo("insideRun"), "Run")), entities_(makeCombo("insideEntity")),
      truth_(makeHint({}, "insideTruth")), kept_(titled(makeCombo("keptFindings"), "Findings kept with the run")),
      obstacle_(makeHeading({})), tools_(makeTabs("insideTabs", {{new PatchingPanel(session), "Patching"},
                                                                 {new ProbesPanel(session), "Probe map"},
                                                                 {new LensPanel(session), "Lens"},
                                                                 {new SteeringPanel(session), "Steering"}})) {
    runs_->setMinimumContentsLength(24);
    kept_->setMinimumContentsLength(18);
    truth_->setWordWrap(false);
    truth_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    obstacle_->setObjectName("insideObstacle");
    obstacle_->setAlignment(Qt::AlignCenter);
    obstacle_->setWordWrap(true);
    QHBoxLayout* choices = rowOf({runs_, makeLabel("Entity"), entities_, truth_, kept_});
    choices->setStretchFactor(truth_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(choices);
    layout->addWidget(obstacle_, 1);
    layout->addWidget(tools_, 1);

    follow(runs_, &QComboBox::currentIndexChanged);
    follow(tools_, &QTabWidget::currentChanged);
    connect(entities_, &QComboBox::currentIndexChanged, this,
            [this] { session_.selection().selectCell(session_.selection().step(), chosenId(entities_)); });
    connect(kept_, &QComboBox::activated, this, &InsidePage::openKept);
    connect(&listing_, &Requests::failed, &session, &Session::problem);
    // This comes before the window shows the page, since the page is made before the window listens.
    connect(&session, &Session::insideWanted, this, [this](const std::string& run) {
        wantedRun_ = run;
        tools_->setCurrentIndex(0);
    });
    for (int index = 0; index < tools_->count(); ++index) {
        connect(toolAt(*tools_, index), &ToolPanel::findingKept, this, &InsidePage::listKept);
    }
}

void InsidePage::refresh() {
    SelectionModel& selection = session_.selection();
    const Subject subject = selection.subject();
    setChoices(runs_, shownRunChoices(subject.runs),
               wantedRun_.empty() ? chosenId(runs_) : std::exchange(wantedRun_, {}));
    if (subject.runs.empty() || !selection.example()) {
        obstacle_->clear();
        tools_->hide();
        return;
    }
    const ShownRun& shown = subject.runs.at(runs_->currentIndex());
    chooseEntity(subject, shown.run);
    if (!listedRun_ || listedRun_->path() != shown.run.folder.path()) {
        listedRun_ = shown.run.folder;
        listKept();
    }
    const std::string obstacle = obstacleToOpening(shown.run.record.value());
    obstacle_->setText(qs("There is no looking inside: " + obstacle + "."));
    obstacle_->setVisible(!obstacle.empty());
    tools_->setVisible(obstacle.empty());
    if (obstacle.empty()) {
        toolAt(*tools_, tools_->currentIndex())
            ->point({shown, selection.corpus(), selection.split(), {*selection.example(), chosenId(entities_)}});
    }
}

void InsidePage::chooseEntity(const Subject& subject, const RunEntry& run) {
    const State* state = subject.transcript->steps.at(subject.step).state(run.settings.layer);
    const State facts = state != nullptr ? *state : State();
    std::vector<std::string> entities = entitiesOf(facts);
    // A cell of States can be wrong because the entity has no facts here, and the run gave it some.
    const std::string& selected = session_.selection().entity();
    if (!selected.empty() && std::ranges::count(entities, selected) == 0) {
        entities.push_back(selected);
    }
    setChoices(entities_, choicesOf(entities), selected);
    truth_->setText(qs(state == nullptr ? concat("Step ", subject.step, " is not annotated.")
                                        : concat("At step ", subject.step, ": ",
                                                 describeFacts(factsAbout(facts, chosenId(entities_)))))
                        .simplified());
}

void InsidePage::listKept() {
    listing_.cancel();
    listing_.ask([run = listedRun_.value()](const Task&) { return KeptFindings(run).list(); },
                 [this](std::vector<KeptFinding> findings) {
                     findings_ = std::move(findings);
                     std::vector<Choice> choices{{"", concat("Kept with the run (", findings_.size(), ")")}};
                     for (const KeptFinding& finding : findings_) {
                         choices.push_back({finding.key, finding.title, finding.title});
                     }
                     setChoices(kept_, choices, "");
                 });
}

void InsidePage::openKept(int index) {
    if (index > 0 && tools_->isVisible()) {
        const KeptFinding finding = findings_.at(index - 1);
        tools_->setCurrentIndex(static_cast<int>(finding.tool));
        toolAt(*tools_, tools_->currentIndex())->openKept(finding.key);
    }
    kept_->setCurrentIndex(0);
}

} // namespace statelens
