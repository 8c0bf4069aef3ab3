#pragma once

#include "widgets/generations/sample_column.h"
#include "widgets/parts/context_view.h"
#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"

#include <QDoubleSpinBox>
#include <QLineEdit>

namespace statelens {

/// The shown runs' samples for the selected context, or for one that the user has played on from it.
class SamplesPanel : public Panel {
public:
    explicit SamplesPanel(Session& session);

private:
    void refresh() override;
    void sample();
    void showUnsampled(const std::shared_ptr<std::vector<Sample>>& all);
    void playOn(const std::string& sentence);
    /// The played transcript if there is one, and its last step.
    std::pair<std::shared_ptr<const Transcript>, std::size_t> context() const;

    ContextView* context_;
    QSpinBox* count_;
    QDoubleSpinBox* temperature_;
    QSpinBox* seed_;
    QLineEdit* typed_;
    QPushButton* back_;
    SampleColumns* columns_;
    RowsView* unsampled_;
    QLabel* problem_;
    std::vector<std::string> unsampledSentences_;
    Subject subject_;
    std::vector<std::shared_ptr<const Transcript>> played_; ///< each one step longer than the one before
    Requests inference_;
};

} // namespace statelens
