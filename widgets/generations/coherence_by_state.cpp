#include "widgets/generations/coherence_by_state.h"

#include "analysis/sample_cases.h"
#include "widgets/session/surveys.h"

namespace statelens {
namespace {

std::string describeCoherence(const std::map<bool, Metric>& byState, bool isStateRight) {
    const std::string where = isStateRight ? "where its state is right" : "where it is wrong";
    if (!byState.contains(isStateRight)) {
        return "no judged sample " + where;
    }
    const Metric& metric = byState.at(isStateRight);
    return concat(formatPercent(metric.value), " coherent ", where, " (",
                  metric.interval ? formatInterval(metric, metric.interval) : "no interval", ", n = ", metric.n, ")");
}

} // namespace

CoherenceByState::CoherenceByState(Session& session, const QString& name) : Panel(session), text_(makeLabel({}, name)) {
    text_->setToolTip("Over the whole split, by the run's survey. A state is right if all of its entities are. In "
                      "brackets stand the 95% "
                      "interval and the number of samples.");
    setLayout(rowOf({text_}));
    layout()->setContentsMargins(0, 0, 0, 0);
    follow(&session.surveys(), &Surveys::changed);
}

void CoherenceByState::refresh() {
    decltype(shown_) wanted;
    for (const ShownRun& shown : session_.selection().shownRuns()) {
        if (const auto survey = session_.surveys().of(shown.run); survey && shown.abilities().writesText) {
            wanted.emplace_back(shown, survey);
        }
    }
    text_->setVisible(!wanted.empty());
    if (std::exchange(shown_, wanted) == wanted) {
        return;
    }
    counting_.cancel();
    text_->clear();
    counting_.ask(
        [wanted, corpus = session_.selection().corpus()](const Task&) {
            std::vector<std::string> lines;
            for (const auto& [shown, survey] : wanted) {
                const std::map<bool, Metric> byState = coherenceByState(*survey, *corpus);
                if (!shown.abilities().states) {
                    lines.push_back(shown.letter + " has no states to cross its samples with; a probe on it has both.");
                } else if (byState.empty()) {
                    lines.push_back(shown.letter + ": no context has both a gold state and a judged sample.");
                } else {
                    lines.push_back(concat(shown.letter, ": ", describeCoherence(byState, true), ", and ",
                                           describeCoherence(byState, false), "."));
                }
            }
            return qs(join(lines, "\n"));
        },
        [this](const QString& text) { text_->setText(text); });
}

} // namespace statelens
