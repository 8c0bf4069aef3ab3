#include "widgets/states/state_grid_panel.h"

#include "answers/prompted/prompt_kit.h"
#include "corpus/splits.h"
#include "widgets/parts/context_view.h"
#include "widgets/states/prompt_view.h"
#include "widgets/states/state_picture.h"

namespace statelens {

StateGridPanel::StateGridPanel(Session& session)
    : Panel(session), status_(makeLabel({}, "statesStatus")), grid_(new StateGrid(session, "statesGrid")),
      alternatives_(new RowsView("alternatives")) {
    alternatives_->setPlaceholder("Choose a cell for its likeliest states.");
    QPushButton* jump = makeButton("First error", "firstError", Qt::Key_F8);
    QHBoxLayout* top = rowOf({status_, jump});
    top->setStretch(0, 1);
    QWidget* pictures = makeStatePicture(session, grid_->states(), "statesRooms");
    written_->setPlaceholderText("No shown run has written a state in words here.");
    QTabWidget* answers = makeTabs(
        "answerTabs", {{alternatives_, "Alternatives"}, {written_, "As written"}, {new PromptView(session), "Prompt"}});
    QSplitter* details =
        makeSplitter("stateDetails", Qt::Vertical, {{new ContextView(session, "statesText"), 1}, {answers, 2}});
    QSplitter* below = makeSplitter("statePictures", Qt::Horizontal, {{pictures, 1}, {details, 1}});
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(top);
    layout->addWidget(makeSplitter("stateGrid", Qt::Vertical, {{grid_, 6}, {below, 5}}), 1);

    connect(jump, &QPushButton::clicked, this, &StateGridPanel::jumpToFirstError);
    for (const Requests* requests : {&inference_, &jumping_}) {
        connect(requests, &Requests::failed, this, [this](const QString& message) {
            remark_ = message;
            showAnswers();
        });
    }
}

void StateGridPanel::refresh() {
    // A long transcript is read out in stretches of this many steps, as the user reaches them.
    constexpr std::size_t stretch = 8;
    const Subject before = std::exchange(subject_, session_.subject());
    const auto& [transcript, step, runs] = subject_;
    if (transcript != before.transcript || runs != before.runs) {
        jumping_.cancel();
        std::vector<ShownRun> withStates;
        std::ranges::copy_if(runs, std::back_inserter(withStates),
                             [](const ShownRun& shown) { return shown.abilities().states.has_value(); });
        grid_->showTranscript(
            runs.empty() ? goldLayer : (withStates.empty() ? runs : withStates).front().run.settings.layer, withStates);
        findExamples();
    }
    if (subject_ != before) {
        remark_.clear();
        inference_.cancel();
        if (transcript) {
            ask(step, step + 1);
            ask(step / stretch * stretch, std::min((step / stretch + 1) * stretch, transcript->steps.size()));
        }
    }
    showAnswers();
}

void StateGridPanel::ask(std::size_t first, std::size_t end) {
    const StateGridModel& states = grid_->states();
    for (std::size_t index = 0; index < states.runs().size(); ++index) {
        bool isKnown = true;
        for (std::size_t step = first; step < end; ++step) {
            isKnown = isKnown && states.hasPrediction(index, step);
        }
        if (!isKnown) {
            inference_.ask([first, end, models = session_.models(), run = states.runs()[index].run,
                            transcript = subject_.transcript](
                               const Task& task) { return models->states(run, *transcript, first, end, task); },
                           [this, index, first](StateAnswers answers) {
                               grid_->states().addPredictions(index, first, std::move(answers));
                               showAnswers();
                           });
        }
    }
}

void StateGridPanel::findExamples() {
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
            showAnswers();
        });
}

std::string StateGridPanel::progressOf(std::size_t run) const {
    const StateGridModel& states = grid_->states();
    const RunEntry& entry = states.runs()[run].run;
    const std::size_t step = session_.selection().step;
    if (!states.hasPrediction(run, step)) {
        return remark_.isEmpty() ? "reading states…" : "not read.";
    }
    const auto [right, all] = states.tally(run);
    const StateAnswer* answer = states.answerAt(run, step);
    std::vector<std::string> parts;
    if (all > 0) {
        parts.push_back(
            concat(right, " of ", all, " states right", entry.record->matchesLoosely ? " (loose matching)" : ""));
    } else if (answer != nullptr) {
        parts.emplace_back("no gold states to compare with");
    }
    if (answer == nullptr || answer->isUnreadable()) {
        parts.emplace_back(answer == nullptr ? "no answer at this step" : "unreadable here, see As written");
    }
    if (showingTranscript_.contains(entry.id)) {
        parts.emplace_back("its prompt has this transcript as an example");
    }
    return join(parts, "; ") + ".";
}

void StateGridPanel::showAnswers() {
    const StateGridModel& states = grid_->states();
    const Selection& selection = session_.selection();
    const StateCell cell = states.cell(selection.step, selection.entity);
    Rows alternatives{{"Run", selection.entity.empty() ? "State" : qs(selection.entity), "Probability"}, {}, 1};
    std::vector<std::string> parts;
    std::vector<std::string> written;
    for (std::size_t index = 0; index < states.runs().size(); ++index) {
        const ShownRun& shown = states.runs()[index];
        parts.push_back(shown.letter + ": " + progressOf(index));
        if (const StateAnswer* answer = states.answerAt(index, selection.step); answer != nullptr && answer->text) {
            written.push_back(concat(shown.letter, ": ", answer->text->empty() ? "(nothing)" : *answer->text));
        }
        for (const auto& [facts, probability] : cell.runs[index].alternatives) {
            const bool isGold = cell.gold && worldOf(*subject_.transcript).canonical(*cell.gold) == facts;
            alternatives.rows.push_back(
                {shown.letter,
                 {describeFacts(facts) + (isGold ? " ✓" : ""), isGold ? Tone::Good : Tone::Plain},
                 probability ? TableCell(formatPercent(*probability), *probability) : TableCell()});
            alternatives.rows.back().front().swatch = shown.colour;
        }
    }
    for (const ShownRun& shown : subject_.runs) {
        parts.insert(parts.end(), shown.abilities().states ? 0 : 1,
                     shown.letter + (methodNamed(shown.run.settings.method).trains()
                                         ? " has learned no states; train a probe on it."
                                         : " holds no states."));
    }
    if (subject_.transcript &&
        std::ranges::count(worldOf(*subject_.transcript).contextSteps(*subject_.transcript), selection.step) == 0) {
        parts.emplace_back("Training and metrics leave this step out.");
    }
    alternatives_->setRows(std::move(alternatives));
    if (const QString text = qs(join(written, "\n\n")); text != written_->toPlainText()) {
        written_->setPlainText(text);
    }
    status_->setText(qs(join(parts, "  ")) + (remark_.isEmpty() ? "" : "  " + remark_));
}

void StateGridPanel::jumpToFirstError() {
    using Place = std::optional<std::pair<std::size_t, std::string>>;
    jumping_.cancel();
    jumping_.ask(
        [models = session_.models(), runs = grid_->states().runs(),
         transcript = subject_.transcript](const Task& task) {
            Place first;
            for (const ShownRun& shown : runs) {
                const Place place = models->firstError(shown.run, *transcript, task);
                first = place && (!first || place < first) ? place : first;
            }
            return first;
        },
        [this](const Place& first) {
            if (first) {
                session_.selectCell(first->first, first->second);
            } else {
                remark_ = "No state is wrong at a step that the metrics count.";
                showAnswers();
            }
        });
}

} // namespace statelens
