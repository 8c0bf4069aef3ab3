#pragma once

#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"

namespace statelens {

/// Each series of the selected study against a chosen one, paired by seed and transcript.
class DifferencesPanel : public Panel {
public:
    explicit DifferencesPanel(Session& session);

private:
    void refresh() override;

    QComboBox* bases_;
    RowsView* differences_;
    std::pair<std::vector<Figure>, std::string> shown_;
    Requests comparing_;
};

} // namespace statelens
