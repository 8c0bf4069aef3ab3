#pragma once

#include "widgets/compare/agreement_view.h"
#include "widgets/compare/fact_editor.h"

namespace statelens {

/// Accounts of the selected step in aligned columns, their agreement over the corpus, and the user's own edits.
class ComparePage : public Panel {
public:
    explicit ComparePage(Session& session);

private:
    void refresh() override;
    void showFacts();
    void showPlace();
    void moveToDisagreement(bool forward);

    LayerColumns* columns_;
    RowsView* facts_;
    AgreementView* agreement_;
    FactEditor* editor_;
    QPushButton* previous_;
    QPushButton* next_;
    QLabel* place_;
    std::vector<AlignedFact> aligned_;
};

} // namespace statelens
