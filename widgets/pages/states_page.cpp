#include "widgets/pages/states_page.h"

#include "widgets/parts/transcript_picker.h"
#include "widgets/states/bench_view.h"
#include "widgets/states/rooms_view.h"

#include <QSplitter>

namespace statelens {
namespace {

/// A long transcript is read out in stretches of this many steps, as the user reaches them.
constexpr std::size_t stretch = 8;

} // namespace

StatesPage::StatesPage(Session& session)
    : session_(session), runs_(makeCombo("statesRun")), status_(makeLabel({}, "statesStatus")),
      previous_(makeButton("◀", "previousStep")), next_(makeButton("▶", "nextStep")), stepLabel_(makeLabel()),
      grid_(new StateGrid(session, "statesGrid")), details_(new StepDetails) {
    runs_->setMinimumContentsLength(24);
    previous_->setShortcut(Qt::ALT | Qt::Key_Left);
    next_->setShortcut(Qt::ALT | Qt::Key_Right);
    previous_->setToolTip("Previous step (Alt+Left)");
    next_->setToolTip("Next step (Alt+Right)");
    QHBoxLayout* top = rowOf({makeLabel("Run"), runs_, status_, stepLabel_, previous_, next_});
    top->setStretch(2, 1);
    auto* below = new QWidget;
    QHBoxLayout* row = rowOf(
        {new BenchView(session, grid_->states()), new RoomsView(session, grid_->states(), "statesRooms"), details_});
    row->setContentsMargins(0, 0, 0, 0);
    row->setStretch(0, 5);
    row->setStretch(1, 7);
    row->setStretch(2, 4);
    below->setLayout(row);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(grid_);
    splitter->addWidget(below);
    splitter->setSizes({500, 500});
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(top);
    layout->addWidget(splitter, 1);

    connect(runs_, &QComboBox::currentIndexChanged, this, [this] { session_.selectRun(chosenId(runs_)); });
    connect(previous_, &QPushButton::clicked, this, [this] { moveStep(-1); });
    connect(next_, &QPushButton::clicked, this, [this] { moveStep(1); });
    connect(&session, &Session::selectionChanged, this, &StatesPage::refresh);
    connect(&inference_, &Requests::failed, this, [this](const QString& message) {
        failure_ = message;
        showStatus();
    });
}

void StatesPage::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void StatesPage::moveStep(int by) {
    session_.selectCell(session_.selection().step + by, session_.selection().entity);
}

void StatesPage::refresh() {
    if (!isVisible()) {
        return;
    }
    setChoices(runs_, runChoices(session_.catalogue()), session_.selection().run);
    const RunEntry* run = session_.catalogue().run(chosenId(runs_));
    const Transcript* transcript = session_.transcript();
    const Subject wanted = run != nullptr ? Subject{transcript, run->id, run->modelSaved} : Subject{transcript};
    if (wanted != subject_) {
        subject_ = wanted;
        askedStep_.reset();
        failure_.clear();
        grid_->showTranscript(run != nullptr          ? run->settings.layer
                              : transcript != nullptr ? resolveLayer({.transcripts = {*transcript}}, automaticLayer)
                                                      : goldLayer);
    }
    const std::size_t step = session_.selection().step;
    if (std::exchange(askedStep_, step) != step) {
        inference_.cancel();
        details_->showSamples({});
        if (run != nullptr && transcript != nullptr) {
            ask(*run, step);
        }
    }
    previous_->setEnabled(transcript != nullptr && step > 0);
    next_->setEnabled(transcript != nullptr && step + 1 < transcript->steps.size());
    stepLabel_->setText(transcript != nullptr ? QString("Step %1 of %2").arg(step).arg(transcript->steps.size() - 1)
                                              : "");
    showStatus();
}

void StatesPage::ask(const RunEntry& run, std::size_t step) {
    const std::shared_ptr<const Transcript> transcript(session_.corpus(), session_.transcript());
    const Abilities& abilities = run.record->abilities;
    if (abilities.states && !grid_->states().hasPrediction(step)) {
        const std::size_t first = step / stretch * stretch;
        const std::size_t end = std::min(first + stretch, transcript->steps.size());
        inference_.ask([=, inspector = inspector_](
                           const Task& task) { return inspector->states(run, *transcript, first, end, task); },
                       [this, first](std::vector<StatePrediction> predictions) {
                           grid_->states().addPredictions(first, std::move(predictions));
                           showStatus();
                       });
    }
    if (abilities.writesText) {
        inference_.ask(
            [=, inspector = inspector_](const Task& task) { return inspector->samples(run, *transcript, step, task); },
            [this](const std::vector<Sample>& samples) { details_->showSamples(samples); });
    }
}

void StatesPage::showStatus() {
    const Selection& selection = session_.selection();
    details_->showAlternatives(selection.entity, grid_->states().cell(selection.step, selection.entity));
    const RunEntry* run = session_.catalogue().run(subject_.run);
    const Transcript* transcript = session_.transcript();
    if (run == nullptr || transcript == nullptr) {
        status_->setText(run == nullptr ? "No run has a model yet. Train one under Experiments."
                                        : "Choose a transcript.");
    } else if (!failure_.isEmpty()) {
        status_->setText(failure_);
    } else if (!run->record->abilities.states) {
        status_->setText("This run has not learned to write states. Train a probe on it to see them.");
    } else if (!grid_->states().hasPrediction(selection.step)) {
        status_->setText("Reading states…");
    } else {
        const auto [right, all] = grid_->states().tally();
        const bool isTrained =
            std::ranges::count(worldNamed(transcript->domain).contextSteps(*transcript), selection.step) > 0;
        status_->setText(QString("%1 of %2 states right. In each cell, gold and predicted.").arg(right).arg(all) +
                         (isTrained ? "" : " Training and metrics leave this step out."));
    }
}

} // namespace statelens
