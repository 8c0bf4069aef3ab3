#pragma once

#include "widgets/compare/agreement_view.h"
#include "widgets/compare/layer_editor.h"

namespace statelens {

/// Layers of the selected step in aligned columns, with the user's own last, and their agreement over the corpus.
class ComparePage : public Panel {
public:
    explicit ComparePage(Session& session);

private:
    void layOut();
    QLayout* makeFactActions();
    void refresh() override;
    void measure();
    void showFacts();
    void showPlace();

    Matching matching() const;
    /// The chosen columns, and then the user's own layer unless it is among them.
    std::vector<LayerColumn> allColumns() const;
    /// How many of those, from the first, are held against each other when stepping through conflicts.
    std::size_t steppedColumns() const;
    std::size_t ownColumn() const;
    FactSubject subjectOf(const AlignedFact& fact) const;
    bool isConflict(const AlignedFact& fact) const;

    void moveToConflict(bool forward);
    /// From this row on, in that direction. It is false if the step has no more.
    bool markConflict(int row, bool forward);
    /// Puts what the column says of the current fact into the user's layer, and goes on to the next conflict.
    void settleBy(std::size_t column);
    void setTypedValues(int row, const QString& text);
    void addFact();

    LayerColumns* columns_;
    QCheckBox* loose_;
    RowsView* facts_;
    AgreementView* agreement_;
    LayerEditor* editor_;
    QPushButton* previous_;
    QPushButton* next_;
    QPushButton* carry_;
    std::vector<QPushButton*> settlers_;
    QLabel* place_;
    std::vector<AlignedFact> aligned_;
};

} // namespace statelens
