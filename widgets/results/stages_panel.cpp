#include "widgets/results/stages_panel.h"

namespace statelens {

StagesPanel::StagesPanel(Session& session)
    : Panel(session), stages_(new RowsView("stages", "Stages")), monitor_(new RunMonitor(session)) {
    setLayout(rowOf({makeSplitter("studyStages", Qt::Horizontal, {{stages_, 2}, {monitor_, 3}})}));
    layout()->setContentsMargins(0, 0, 0, 0);
    connect(stages_, &RowsView::rowChosen, this, [this](int row) {
        const StudyReport& report = session_.selection().study()->report;
        picked_ = report.stages.at(row).state == StageState::Running ? "" : report.plan.stages.at(row).key;
        refresh();
    });
}

void StagesPanel::refresh() {
    const StudyEntry* study = session_.selection().study();
    Rows rows{{"Stage", "Status"}, {}, 0};
    int followed = -1;
    int claim = 0;
    for (std::size_t index = 0; study != nullptr && index < study->report.stages.size(); ++index) {
        const StagePlan& stage = study->report.plan.stages[index];
        const auto& [state, message, isReady] = study->report.stages[index];
        rows.rows.push_back({stage.name + (message.empty() ? "" : ": " + message),
                             {std::string(nameOf(state)), state == StageState::Failed ? Tone::Bad : Tone::Plain}});
        const int own = stage.key == picked_           ? 3
                        : state == StageState::Running ? 2
                        : state == StageState::Done    ? 1
                                                       : -1;
        if (own >= claim) {
            claim = own;
            followed = static_cast<int>(index);
        }
    }
    stages_->setRows(std::move(rows));
    stages_->markRow(followed);
    const RunEntry* run =
        followed < 0
            ? nullptr
            : session_.catalogue().run(session_.workspace().stageRunId(study->report.plan.stages[followed].key));
    monitor_->follow(run != nullptr ? std::vector{run} : std::vector<const RunEntry*>());
}

} // namespace statelens
