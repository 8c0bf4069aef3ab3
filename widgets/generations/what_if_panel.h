#pragma once

#include "widgets/generations/sample_column.h"
#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"

#include <QTimer>

namespace statelens {

/// The context as text to edit, with one run's states and samples before and after.
class WhatIfPanel : public Panel {
public:
    explicit WhatIfPanel(Session& session);

private:
    void refresh() override;
    void restore();
    void ask();

    QComboBox* runs_;
    QPlainTextEdit* text_;
    QLabel* problem_;
    RowsView* states_;
    SampleColumns* columns_;
    Subject subject_;
    std::size_t firstStep_ = 0; ///< of those in the editor
    QTimer typing_;
    Requests inference_;
};

} // namespace statelens
