#pragma once

#include "training/imputation.h"
#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"

namespace statelens {

/// The rounds of the first shown `latent` run: how good each was, what it chose for each example, and from what.
class ImputationPanel : public Panel {
public:
    explicit ImputationPanel(Session& session);

private:
    void refresh() override;
    void showCandidates(std::size_t example);

    RowsView* summary_;
    RowsView* examples_;
    RowsView* candidates_;
    std::optional<ShownRun> shown_;
    std::vector<ImputationRound> rounds_;
    Requests reading_;
};

} // namespace statelens
