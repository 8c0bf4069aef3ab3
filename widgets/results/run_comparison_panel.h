#pragma once

#include "analysis/run_comparison.h"
#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"
#include "widgets/parts/warnings_view.h"

#include <QCheckBox>

#include <array>

namespace statelens {

/// Any two runs on one corpus: their paired differences, and the examples that one gets right and the other wrong.
class RunComparisonPanel : public Panel {
public:
    explicit RunComparisonPanel(Session& session);

private:
    struct Outcome {
        std::array<bool, 2> isEvaluated{};
        std::optional<RunComparison> comparison;
        TextTable examples;
    };

    void refresh() override;
    const RunEntry* runAt(std::size_t side) const;
    std::string jobIdAt(std::size_t side) const;
    void read();
    void evaluate();
    void showProgress();
    void display(Outcome outcome);
    void openExample(int row);

    std::array<QComboBox*, 2> runs_;
    QComboBox* corpora_;
    QCheckBox* loose_;
    QPushButton* start_;
    QPushButton* stop_;
    QLabel* status_;
    WarningsView* warnings_;
    std::array<RowsView*, 3> figures_; ///< by metric, by attribute and by changes
    RowsView* examples_;
    std::string read_; ///< what the outcome is about
    Outcome outcome_;
    QString problem_;
    Requests reading_;
};

} // namespace statelens
