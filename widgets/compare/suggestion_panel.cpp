#include "widgets/compare/suggestion_panel.h"

#include "analysis/state_errors.h"
#include "widgets/parts/survey_bar.h"
#include "widgets/session/own_layers.h"
#include "widgets/session/surveys.h"

namespace statelens {

SuggestionPanel::SuggestionPanel(Session& session)
    : Panel(session), includesAnnotated_(new QCheckBox("Also steps that the file annotates")),
      contexts_(new RowsView("suggestions", "Contexts to annotate next")) {
    includesAnnotated_->setObjectName("suggestAnnotated");
    contexts_->setPlaceholder("This needs steps without a state, and a survey of a run A that has learned states.");
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(new SurveyBar(session, "surveySuggestions"));
    layout->addWidget(contexts_, 1);
    layout->addWidget(includesAnnotated_);
    connect(contexts_, &RowsView::rowChosen, this,
            [this](int row) { session_.selection().selectExample(Example(examples_.at(row)), ""); });
    follow(includesAnnotated_, &QCheckBox::toggled);
    follow(&session.surveys(), &Surveys::changed);
    follow(&session.ownLayers(), &OwnLayers::changed);
}

void SuggestionPanel::refresh() {
    constexpr std::size_t mostSuggestions = 200;
    const std::vector<ShownRun> runs = session_.selection().shownRuns();
    const decltype(shown_) wanted{runs.empty() ? nullptr : session_.surveys().of(runs.front().run),
                                  session_.ownLayers().layers(), includesAnnotated_->isChecked()};
    if (std::exchange(shown_, wanted) == wanted) {
        return;
    }
    ranking_.cancel();
    if (!std::get<0>(wanted)) {
        contexts_->setRows({});
        return;
    }
    ranking_.ask(
        [wanted, corpus = session_.selection().corpus(), layer = runs.front().run.settings.layer](const Task&) {
            const auto& [survey, ownLayers, includesAnnotated] = wanted;
            LayerStates annotated = includesAnnotated ? LayerStates() : statesOfLayer(*corpus, *corpus, layer);
            for (const auto& [name, states] : ownLayers) {
                annotated.insert(states->begin(), states->end());
            }
            std::pair<Rows, std::vector<Example>> result{{{"Transcript", "Step", "Probability of A's state"}, {}, 0},
                                                         {}};
            for (const SurveyedContext* context : leastCertain(*survey, annotated, mostSuggestions)) {
                const double probability = context->state->probability.value();
                result.first.rows.push_back({corpus->transcripts[context->example.transcript].id,
                                             context->example.step,
                                             {QString::number(probability, 'g', 2).toStdString(), probability}});
                result.second.push_back(context->example);
            }
            return result;
        },
        [this](std::pair<Rows, std::vector<Example>> result) {
            examples_ = std::move(result.second);
            contexts_->setRows(std::move(result.first));
            contexts_->markRow(-1);
        });
}

} // namespace statelens
