#include "widgets/results/differences_panel.h"

#include "studies/study_tables.h"
#include "widgets/plots/figure_drawing.h"

namespace statelens {

DifferencesPanel::DifferencesPanel(Session& session)
    : Panel(session), bases_(makeCombo("baseSeries")), differences_(new RowsView("differences", "Paired differences")) {
    bases_->setMinimumContentsLength(28);
    differences_->setPlaceholder("No other series has been measured beside this one.");
    differences_->setSortingEnabled(false);
    QHBoxLayout* top = rowOf({makeLabel("Each series minus"), bases_,
                              makeHint("Paired by seed and transcript. The interval is over both.")});
    top->setStretch(2, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addLayout(top);
    layout->addWidget(differences_, 1);
    follow(bases_, &QComboBox::currentIndexChanged);
    connect(&comparing_, &Requests::failed, &session, &Session::problem);
}

void DifferencesPanel::refresh() {
    const StudyEntry* study = session_.selection().study();
    const std::vector<Figure> figures = study != nullptr ? study->report.figures : std::vector<Figure>();
    std::vector<Choice> choices;
    for (const auto& [label, style] : stylesOf(figures)) {
        choices.push_back({label, label});
    }
    setChoices(bases_, choices, chosenId(bases_));
    if (const std::pair wanted(figures, chosenId(bases_));
        std::exchange(shown_, wanted) == wanted || study == nullptr) {
        return;
    }
    comparing_.cancel();
    comparing_.ask(
        [plan = study->report.plan, base = chosenId(bases_),
         store = session_.workspace().studies().store()](const Task&) {
            const TextTable table = pairedDifferences(plan, readResults(store, plan), base);
            Rows rows;
            std::ranges::transform(table.header, std::back_inserter(rows.headers), qs);
            for (const auto& row : table.rows) {
                rows.rows.emplace_back(row.begin(), row.end()).front() = kindOfMetric(row.front()).title;
            }
            return rows;
        },
        [this](Rows rows) { differences_->setRows(std::move(rows)); });
}

} // namespace statelens
