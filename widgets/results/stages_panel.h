#pragma once

#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"
#include "widgets/training/run_monitor.h"

namespace statelens {

/// The selected study's stages, beside the curves of the one that is training or that the user picks.
class StagesPanel : public Panel {
public:
    explicit StagesPanel(Session& session);

private:
    void refresh() override;

    RowsView* stages_;
    RunMonitor* monitor_;
    std::string picked_; ///< a key, or empty to follow the one that is training
};

} // namespace statelens
