#include "widgets/generations/what_if_panel.h"

#include "analysis/what_if.h"
#include "evaluation/state_metrics.h"
#include "widgets/parts/choices.h"
#include "widgets/states/state_grid_model.h"

namespace statelens {
namespace {

struct Outcome {
    std::optional<State> truth;
    StatePrediction prediction;
    bool isAnswered = false;
    std::vector<ScoredSample> samples;
};

Outcome outcomeOf(ModelCache& models, const ShownRun& shown, const Transcript& transcript, std::size_t step,
                  const Task& task) {
    Outcome outcome;
    if (const State* truth = transcript.steps[step].state(shown.run.settings.layer)) {
        outcome.truth = worldOf(transcript).canonical(*truth);
    }
    if (shown.abilities().states) {
        const std::optional<StateAnswer> answer = models.states(shown.run, transcript, step, step + 1, task).front();
        outcome.isAnswered = answer.has_value();
        outcome.prediction = answer.value_or(StateAnswer()).entities;
    }
    if (obstacleTo(Service::Samples, *shown.run.record).empty()) {
        outcome.samples =
            models.scored(shown.run, transcript, step, models.samples(shown.run, transcript, step, {}, task), 0, task);
    }
    return outcome;
}

/// `before` is what the same side said before the edit, or null for that side itself.
TableCell truthCell(const Outcome& outcome, const Outcome* before, const std::string& entity) {
    if (!outcome.truth) {
        return "unknown";
    }
    const State facts = factsAbout(*outcome.truth, entity);
    const bool isChange = before != nullptr && (!before->truth || factsAbout(*before->truth, entity) != facts);
    return {(isChange ? "Δ " : "") + describeFacts(facts), isChange ? Tone::Note : Tone::Plain};
}

TableCell predictionCell(const World& world, const Outcome& outcome, const Outcome* before, const std::string& entity) {
    if (!outcome.isAnswered) {
        return "no answer";
    }
    const State facts = factsAbout(bestState(outcome.prediction), entity);
    const bool isChange = before != nullptr && factsAbout(bestState(before->prediction), entity) != facts;
    const bool isWrong =
        outcome.truth && isEntityRight(world, entity, factsAbout(*outcome.truth, entity), facts) == false;
    std::string text = concat(isWrong ? "✗ " : "", isChange ? "Δ " : "", describeFacts(facts));
    const auto found = std::ranges::find(outcome.prediction, entity, &EntityPrediction::entity);
    if (const auto probability =
            found == outcome.prediction.end() ? std::nullopt : found->alternatives.front().probability) {
        text += " (" + formatPercent(*probability) + ")";
    }
    if (isWrong) {
        return {text, Tone::Bad};
    }
    return {text, isChange ? Tone::Note : Tone::Plain};
}

Rows stateRows(const World& world, const std::array<Outcome, 2>& outcomes) {
    State all;
    for (const Outcome& outcome : outcomes) {
        for (const State& state : {outcome.truth.value_or(State()), bestState(outcome.prediction)}) {
            all.insert(all.end(), state.begin(), state.end());
        }
    }
    Rows rows{{"Entity", "Predicted", "Predicted after the edit", "True", "True after the edit"}};
    const auto& [before, after] = outcomes;
    for (const std::string& entity : entitiesOf(all)) {
        rows.rows.push_back({entity, predictionCell(world, before, nullptr, entity),
                             predictionCell(world, after, &before, entity), truthCell(before, nullptr, entity),
                             truthCell(after, &before, entity)});
    }
    return rows;
}

} // namespace

WhatIfPanel::WhatIfPanel(Session& session)
    : Panel(session), runs_(titled(makeCombo("whatIfRun"), "Run")),
      text_(titled(new QPlainTextEdit, "The context, to edit")), problem_(makeProblemLabel("whatIfProblem")),
      states_(new RowsView("whatIfStates", "States before and after the edit")),
      columns_(new SampleColumns("whatIfSamples", false)) {
    text_->setObjectName("whatIfText");
    text_->setTabChangesFocus(true);
    runs_->setMinimumContentsLength(28);
    QPushButton* restore = makeButton("Restore the text", "restoreText");
    QHBoxLayout* top = rowOf({runs_,
                              makeHint("Edit, add or remove steps, one to a line. The transcript stays as it is. Δ "
                                       "marks a change, and ✗ a wrong state."),
                              restore});
    top->setStretch(1, 1);
    setLayout(rowOf({makeSplitter("whatIf", Qt::Vertical,
                                  {{columnOf({top, text_, problem_}, 1), 3}, {states_, 4}, {columns_, 5}})}));

    typing_.setSingleShot(true);
    typing_.setInterval(250);
    connect(text_, &QPlainTextEdit::textChanged, &typing_, qOverload<>(&QTimer::start));
    connect(&typing_, &QTimer::timeout, this, &WhatIfPanel::ask);
    connect(runs_, &QComboBox::currentIndexChanged, this, &WhatIfPanel::ask);
    connect(restore, &QPushButton::clicked, this, &WhatIfPanel::restore);
    connect(&inference_, &Requests::failed, this, [this](const QString& message) {
        problem_->setText(message);
        problem_->show();
    });
}

void WhatIfPanel::refresh() {
    const Subject before = std::exchange(subject_, session_.selection().subject());
    setChoices(runs_, shownRunChoices(subject_.runs), chosenId(runs_));
    if (subject_.transcript != before.transcript || subject_.step != before.step) {
        restore();
    }
    if (subject_ != before) {
        ask();
    }
}

void WhatIfPanel::restore() {
    constexpr std::size_t mostSteps = 500;
    firstStep_ = subject_.step - std::min(subject_.step, mostSteps);
    QStringList lines;
    for (std::size_t step = firstStep_; subject_.transcript && step <= subject_.step; ++step) {
        lines.append(qs(subject_.transcript->steps[step].text).simplified());
    }
    text_->setPlainText(lines.join('\n'));
}

void WhatIfPanel::ask() {
    typing_.stop();
    inference_.cancel();
    problem_->hide();
    if (subject_.runs.empty()) {
        return;
    }
    const ShownRun shown = subject_.runs.at(runs_->currentIndex());
    inference_.ask(
        [shown, subject = subject_, first = firstStep_, lines = text_->toPlainText().split('\n'),
         models = session_.models()](const Task& task) {
            const std::vector<std::string> original = textsUpTo(*subject.transcript, subject.step);
            std::vector<std::string> texts(original.begin(), original.begin() + static_cast<std::ptrdiff_t>(first));
            for (const QString& line : lines) {
                // The editor shows a step on one line, which alone is no edit.
                const bool isKept =
                    texts.size() < original.size() && qs(original[texts.size()]).simplified() == line.simplified();
                if (isKept || !line.trimmed().isEmpty()) {
                    texts.push_back(isKept ? original[texts.size()] : line.trimmed().toStdString());
                }
            }
            if (texts.empty()) {
                throw Error("A context needs at least one step.");
            }
            const Outcome before = outcomeOf(*models, shown, *subject.transcript, subject.step, task);
            return std::array{
                before, texts == original
                            ? before
                            : outcomeOf(*models, shown, rewritten(*subject.transcript, texts), texts.size() - 1, task)};
        },
        [this, shown](const std::array<Outcome, 2>& outcomes) {
            states_->setRows(stateRows(worldOf(*subject_.transcript), outcomes));
            columns_->setCount(outcomes.size());
            for (std::size_t index = 0; index < outcomes.size(); ++index) {
                (*columns_)[index].begin(index == 0 ? "As it was" : "After the edit", shown.series);
                for (const ScoredSample& sample : outcomes.at(index).samples) {
                    (*columns_)[index].add(sample);
                }
            }
        });
}

} // namespace statelens
