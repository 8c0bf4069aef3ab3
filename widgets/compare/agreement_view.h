#pragma once

#include "analysis/agreement.h"
#include "widgets/compare/layer_columns.h"
#include "widgets/parts/rows_view.h"

#include <set>

namespace statelens {

/// How far each column agrees with the reference, overall and by attribute.
class AgreementView : public RowsView {
    Q_OBJECT

public:
    AgreementView();

    /// Disagreements are collected for the first `steppedColumns` only, of which the reference is one.
    void measure(const std::shared_ptr<const World>& world, const std::vector<LayerColumn>& columns,
                 std::size_t steppedColumns, Matching matching);
    /// The steps at which such a column differs from the reference.
    const std::set<Example>& disagreements() const { return disagreements_; }

signals:
    void measured();

private:
    std::set<Example> disagreements_;
    Requests measuring_;
};

} // namespace statelens
