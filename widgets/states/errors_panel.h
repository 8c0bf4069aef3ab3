#pragma once

#include "analysis/state_errors.h"
#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"
#include "widgets/plots/figure_card.h"

namespace statelens {

/// Transcripts and entities ranked by the shown runs' errors, and accuracy over how often an entity has changed.
class ErrorsPanel : public Panel {
    Q_OBJECT

public:
    explicit ErrorsPanel(Session& session);

signals:
    void errorOpened();

private:
    using Surveyed = std::vector<std::pair<ShownRun, std::shared_ptr<const Survey>>>;

    void refresh() override;

    std::array<RowsView*, 2> views_; ///< of transcripts and of entities
    std::array<std::vector<ErrorTally>, 2> tallies_;
    FigureCard* plot_;
    Surveyed shown_;
    Requests ranking_;
};

} // namespace statelens
