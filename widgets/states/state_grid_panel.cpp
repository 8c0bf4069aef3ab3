#include "widgets/states/state_grid_panel.h"

#include "widgets/parts/context_view.h"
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
    QSplitter* details =
        makeSplitter("stateDetails", Qt::Vertical, {{new ContextView(session, "statesText"), 1}, {alternatives_, 1}});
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
            inference_.ask([first, end, inspector = session_.inspector(), run = states.runs()[index].run,
                            transcript = subject_.transcript](
                               const Task& task) { return inspector->states(run, *transcript, first, end, task); },
                           [this, index, first](std::vector<StatePrediction> predictions) {
                               grid_->states().addPredictions(index, first, std::move(predictions));
                               showAnswers();
                           });
        }
    }
}

void StateGridPanel::showAnswers() {
    const StateGridModel& states = grid_->states();
    const Selection& selection = session_.selection();
    const StateCell cell = states.cell(selection.step, selection.entity);
    Rows alternatives{{"Run", selection.entity.empty() ? "State" : qs(selection.entity), "Probability"}, {}, 1};
    std::vector<std::string> parts;
    for (std::size_t index = 0; index < states.runs().size(); ++index) {
        const ShownRun& shown = states.runs()[index];
        const auto [right, all] = states.tally(index);
        parts.push_back(shown.letter + ": " +
                        (!states.hasPrediction(index, selection.step) ? "reading states…"
                         : all == 0                                   ? "no gold states to compare with."
                                                                      : concat(right, " of ", all, " states right.")));
        for (const auto& [facts, probability] : cell.runs[index].alternatives) {
            const bool isGold = cell.gold && worldNamed(subject_.transcript->domain).canonical(*cell.gold) == facts;
            alternatives.rows.push_back(
                {shown.letter,
                 {describeFacts(facts) + (isGold ? " ✓" : ""), isGold ? Tone::Good : Tone::Plain},
                 probability ? TableCell(formatPercent(*probability), *probability) : TableCell()});
            alternatives.rows.back().front().swatch = shown.colour;
        }
    }
    for (const ShownRun& shown : subject_.runs) {
        parts.insert(parts.end(), shown.abilities().states ? 0 : 1,
                     shown.letter + " has learned no states; train a probe on it.");
    }
    if (subject_.transcript &&
        std::ranges::count(worldNamed(subject_.transcript->domain).contextSteps(*subject_.transcript),
                           selection.step) == 0) {
        parts.emplace_back("Training and metrics leave this step out.");
    }
    alternatives_->setRows(std::move(alternatives));
    status_->setText(qs(join(parts, "  ")) + (remark_.isEmpty() ? "" : "  " + remark_));
}

void StateGridPanel::jumpToFirstError() {
    using Place = std::optional<std::pair<std::size_t, std::string>>;
    jumping_.cancel();
    jumping_.ask(
        [inspector = session_.inspector(), runs = grid_->states().runs(),
         transcript = subject_.transcript](const Task& task) {
            Place first;
            for (const ShownRun& shown : runs) {
                const Place place = inspector->firstError(shown.run, *transcript, task);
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
