#pragma once

#include "widgets/parts/panel.h"

#include <QPlainTextEdit>

namespace statelens {

/// Exactly what each of the shown prompted runs gives its model at the selected step.
class PromptView : public Panel {
public:
    explicit PromptView(Session& session);

private:
    void refresh() override;

    QComboBox* choices_;
    QPlainTextEdit* text_;
    Subject subject_;
    std::string chosen_;
    Requests asking_;
};

} // namespace statelens
