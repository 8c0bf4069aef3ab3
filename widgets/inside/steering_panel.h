#pragma once

#include "widgets/inside/tool_panel.h"

#include <QDoubleSpinBox>

namespace statelens {

/// Moves the selected entity's state along a probe's direction, and shows what the model then writes.
class SteeringPanel : public ToolPanel {
public:
    explicit SteeringPanel(Session& session);

private:
    Inquiry inquiry() const override;
    QString offer() const override;
    void subjectChanged() override;

    QComboBox* states_;
    QComboBox* position_;
    QSpinBox* depth_;
    QDoubleSpinBox* strength_;
    Requests listing_;
};

} // namespace statelens
