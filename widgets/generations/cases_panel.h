#pragma once

#include "analysis/sample_cases.h"
#include "widgets/generations/sample_column.h"
#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"

namespace statelens {

/// The contexts of the whole split, filtered by what run B does there, or A if it stands alone.
class CasesPanel : public Panel {
    Q_OBJECT

public:
    explicit CasesPanel(Session& session);

signals:
    void caseOpened();

private:
    QLayout* makeQuadrants();
    void refresh() override;
    void filter();
    void display(const SampleCases& found, Rows rows);
    void showSelectedCase();

    QComboBox* changes_;
    QComboBox* faults_;
    QComboBox* entities_;
    QLabel* status_;
    std::map<Quadrant, QPushButton*> quadrants_;
    RowsView* cases_;
    SampleColumns* columns_;
    std::vector<ShownRun> runs_; ///< at most two, with their surveys
    std::vector<std::shared_ptr<const Survey>> surveys_;
    std::vector<Example> examples_; ///< one for each row
    std::optional<Example> shownCase_;
    Requests filtering_;
    Requests listing_;
};

} // namespace statelens
