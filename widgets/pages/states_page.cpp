#include "widgets/pages/states_page.h"

#include "answers/prompted/prompt_kit.h"
#include "corpus/splits.h"
#include "widgets/parts/context_view.h"
#include "widgets/states/answers_card.h"
#include "widgets/states/errors_panel.h"
#include "widgets/states/imputation_panel.h"
#include "widgets/states/state_picture.h"

#include <QScrollBar>

namespace statelens {

StatesPage::StatesPage(Session& session)
    : Panel(session), grid_(new StateGrid(session, "statesGrid")), states_(grid_->states()),
      reader_(new StateReader(session, states_)), timeline_(new TimelineView(session, states_)),
      status_(makeLabel({}, "statesStatus")) {
    reader_->setParent(this);
    layOut();
    connect(views_, &QTabWidget::currentChanged, this, &StatesPage::showView);
    connect(timeline_, &TimelineView::visibleStepsChanged, this, &StatesPage::readWhatIsInView);
    connect(grid_->verticalScrollBar(), &QScrollBar::valueChanged, this, &StatesPage::readWhatIsInView);
    connect(reader_, &StateReader::progressed, this, [this] {
        continueSeeking();
        showStatus();
    });
}

void StatesPage::layOut() {
    auto* errors = new ErrorsPanel(session_);
    views_ = makeTabs(
        "statesTabs",
        {{timeline_, "Timeline"}, {grid_, "Grid"}, {errors, "Errors"}, {new ImputationPanel(session_), "Imputation"}});
    QPushButton* first = makeLinkButton("First error (F8)", "firstError", Qt::Key_F8);
    QPushButton* next = makePrimaryButton("Next error (N)", "nextError", Qt::Key_N);
    QPushButton* inside = makeButton("Look inside (I)", "lookInside", Qt::Key_I);
    jumps_ = columnOf({rowOf({first, inside, next})}, 0);
    jumps_->layout()->setContentsMargins(0, 0, 0, design::space(Space::Small));
    views_->setCornerWidget(jumps_);
    QSplitter* cards =
        makeSplitter("stateCards", Qt::Horizontal,
                     {{makeCard(makeHeading("The text so far"), new ContextView(session_, "statesText")), 5},
                      {new StatePicture(session_, states_, "statesRooms"), 6},
                      {new AnswersCard(session_, states_), 5}});
    details_ = columnOf({status_, cards}, 1);
    setLayout(rowOf({makeSplitter("stateViews", Qt::Vertical, {{views_, 3}, {details_, 2}})}));
    layout()->setContentsMargins(design::space(Space::Medium), design::space(Space::Small),
                                 design::space(Space::Medium), design::space(Space::Medium));

    connect(errors, &ErrorsPanel::errorOpened, this, [this] { views_->setCurrentIndex(0); });
    connect(inside, &QPushButton::clicked, this, &StatesPage::lookInside);
    connect(first, &QPushButton::clicked, this, [this] { seekErrorAfter({0, ""}, false); });
    connect(next, &QPushButton::clicked, this, [this] { seekErrorAfter({subject_.step, entity_}, true); });
}

void StatesPage::lookInside() {
    // Of the runs that stand side by side, the user most likely asks about one that is wrong here.
    const StateCell cell = states_.cell(subject_.step, entity_);
    std::string wrongRun;
    for (std::size_t run = 0; run < cell.runs.size() && wrongRun.empty(); ++run) {
        if (cell.runs[run].right == false) {
            wrongRun = states_.runs()[run].run.id;
        }
    }
    emit session_.insideWanted(wrongRun);
}

void StatesPage::showView() {
    const bool showsSteps = views_->currentWidget() == timeline_ || views_->currentWidget() == grid_;
    details_->setVisible(showsSteps);
    jumps_->setEnabled(showsSteps);
    readWhatIsInView();
    reader_->setPaused(!showsSteps || !isVisible());
}

void StatesPage::hideEvent(QHideEvent* /*event*/) {
    soughtAfter_.reset();
    reader_->setPaused(true);
}

void StatesPage::refresh() {
    const Subject before = std::exchange(subject_, session_.selection().subject());
    const std::string entityBefore = std::exchange(entity_, session_.selection().entity());
    // A search that ends late must not take the user away from where they have gone since.
    if (subject_ != before || entity_ != entityBefore) {
        soughtAfter_.reset();
        remark_.clear();
    }
    const std::vector<ShownRun>& runs = subject_.runs;
    if (subject_.transcript != before.transcript || runs != before.runs) {
        std::vector<ShownRun> withStates;
        std::ranges::copy_if(runs, std::back_inserter(withStates),
                             [](const ShownRun& shown) { return shown.abilities().states.has_value(); });
        const std::vector<ShownRun>& deciding = withStates.empty() ? runs : withStates;
        grid_->showTranscript(deciding.empty() ? goldLayer : deciding.front().run.settings.layer, withStates);
        findExamples();
    }
    states_.setStep(subject_.step);
    showView();
    showStatus();
}

void StatesPage::readWhatIsInView() {
    if (soughtAfter_) {
        return;
    }
    if (views_->currentWidget() == timeline_) {
        const auto [first, end] = timeline_->visibleSteps();
        reader_->prefer(first, end);
    } else {
        const int last = grid_->rowAt(grid_->viewport()->height());
        reader_->prefer(std::max(0, grid_->rowAt(0)), last < 0 ? states_.stepCount() : last + 1);
    }
}

void StatesPage::seekErrorAfter(const StatePlace& place, bool goesOnInNextTranscript) {
    soughtAfter_ = place;
    seeksInNextTranscript_ = goesOnInNextTranscript;
    continueSeeking();
    showStatus();
}

void StatesPage::continueSeeking() {
    if (!soughtAfter_) {
        return;
    }
    const StatePlace after = *soughtAfter_;
    const auto error = states_.errors().upper_bound(after);
    const bool isFound = error != states_.errors().end();
    for (std::size_t step = after.first; step < (isFound ? error->first + 1 : states_.stepCount()); ++step) {
        if (!reader_->isSettled(step)) {
            remark_ = concat("Looking for an error at step ", step, "…");
            reader_->prefer(step, step + 8);
            return;
        }
    }
    soughtAfter_.reset();
    remark_.clear();
    if (isFound) {
        // Selecting can change the errors, so the name is copied first.
        session_.selection().selectCell(error->first, std::string(error->second));
        return;
    }
    const auto transcript = subject_.transcript;
    if (seeksInNextTranscript_) {
        emit session_.neighbourTranscriptWanted(1);
    }
    if (subject_.transcript != transcript) {
        // Each press goes on by one transcript at most, since a served run may cost money for each.
        session_.selection().selectCell(0, "");
        seekErrorAfter({0, ""}, false);
    } else {
        remark_ = after.first == 0 && after.second.empty() ? "No error was found in this transcript."
                                                           : "There is no later error.";
    }
}

void StatesPage::findExamples() {
    finding_.cancel();
    showingTranscript_.clear();
    finding_.ask(
        [subject = subject_](const Task&) {
            std::set<std::string> ids;
            for (const ShownRun& shown : subject.runs) {
                if (methodNamed(shown.run.settings.method).kind == MethodKind::Prompted &&
                    std::ranges::count(readPromptKit(shown.run.folder).examples, textHash(*subject.transcript),
                                       &Passage::textHash) > 0) {
                    ids.insert(shown.run.id);
                }
            }
            return ids;
        },
        [this](std::set<std::string> ids) {
            showingTranscript_ = std::move(ids);
            showStatus();
        });
}

std::string StatesPage::progressOf(std::size_t run) const {
    const RunEntry& entry = states_.runs()[run].run;
    const std::size_t step = states_.step();
    const auto [right, all] = states_.tally(run);
    const StateAnswer* answer = states_.answerAt(run, step);
    const std::size_t read = states_.stepsRead(run);
    std::vector<std::string> parts;
    if (all > 0) {
        parts.push_back(concat(right, " of ", all, " states right", read < states_.stepCount() ? " so far" : "",
                               entry.record->matchesLoosely ? " (loose matching)" : ""));
    } else if (answer != nullptr) {
        parts.emplace_back("no gold states to compare with");
    }
    if (read < states_.stepCount()) {
        parts.push_back(
            concat(read, " of ", states_.stepCount(), " steps read",
                   isServerAddress(entry.settings.model) ? ", as a server is asked only about those in view" : ""));
    }
    if (states_.hasPrediction(run, step) && (answer == nullptr || answer->isUnreadable())) {
        parts.emplace_back(answer == nullptr ? "no answer at this step" : "unreadable here, see As written");
    }
    if (showingTranscript_.contains(entry.id)) {
        parts.emplace_back("its prompt has this transcript as an example");
    }
    if (!reader_->failureOf(run).empty()) {
        parts.push_back(reader_->failureOf(run));
    }
    return join(parts, "; ") + ".";
}

void StatesPage::showStatus() {
    std::vector<std::string> parts;
    for (std::size_t run = 0; run < states_.runs().size(); ++run) {
        parts.push_back(states_.runs()[run].letter + ": " + progressOf(run));
    }
    for (const ShownRun& shown : subject_.runs) {
        if (!shown.abilities().states) {
            const bool isTrained = methodNamed(shown.run.settings.method).trains();
            parts.push_back(shown.letter +
                            (isTrained ? " has learned no states; train a probe on it." : " holds no states."));
        }
    }
    parts.push_back(remark_);
    status_->setText(qs(join(parts, "   ")).trimmed());
}

} // namespace statelens
