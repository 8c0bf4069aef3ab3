#pragma once

#include "widgets/inside/pair_list.h"
#include "widgets/inside/tool_panel.h"

#include <QStackedWidget>

namespace statelens {

/// Patches a pair of the selected cell, pairs from the whole split, or the user's own.
class PatchingPanel : public ToolPanel {
public:
    explicit PatchingPanel(Session& session);

private:
    enum class Scope { Cell, Split, Own };

    Inquiry inquiry() const override;
    QString offer() const override;
    void subjectChanged() override;

    Scope scope() const { return static_cast<Scope>(scope_->currentIndex()); }
    void showScope();
    void typePair();
    void loadPairs();
    void takePairs(std::vector<PairTexts> pairs);

    QComboBox* scope_;
    QComboBox* site_;
    QSpinBox* count_;
    PairList* pairs_;
    QStackedWidget* beside_;
    std::vector<PairTexts> ownPairs_;
    Requests reading_;
};

} // namespace statelens
