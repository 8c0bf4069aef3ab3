#pragma once

#include "widgets/inside/tool_panel.h"

namespace statelens {

/// Fits a linear probe at each layer and kind of position, on the selected split.
class ProbesPanel : public ToolPanel {
public:
    explicit ProbesPanel(Session& session);

private:
    Inquiry inquiry() const override;
    QString offer() const override;

    QComboBox* kind_;
    QSpinBox* cases_;
    QSpinBox* megabytes_;
};

} // namespace statelens
