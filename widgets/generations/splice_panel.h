#pragma once

#include "analysis/splice.h"
#include "widgets/parts/context_view.h"
#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"

namespace statelens {

/// Swaps one entity's encoder vectors in from a donor context, and lists what gains and loses probability.
class SplicePanel : public Panel {
public:
    explicit SplicePanel(Session& session);

private:
    void refresh() override;
    void findDonors();
    void splice(const Example& donor);
    void display(const Splice& splice);

    QComboBox* runs_;
    QComboBox* entities_;
    RowsView* donors_;
    RowsView* sentences_;
    QLabel* status_;
    ContextView* donorText_;
    Subject subject_;
    std::string asked_; ///< the run and the entity
    std::vector<Example> donorExamples_;
    Requests inference_;
};

} // namespace statelens
