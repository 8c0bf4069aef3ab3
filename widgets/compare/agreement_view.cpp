#include "widgets/compare/agreement_view.h"

namespace statelens {
namespace {

TableRow rowOfCounts(const std::string& title, const AccordCounts& counts) {
    TableRow row{title, {formatPercent(counts.share()), counts.share()}};
    row.insert(row.end(), counts.counts.begin(), counts.counts.end());
    return row;
}

} // namespace

AgreementView::AgreementView() : RowsView("agreement") {
    setSortingEnabled(false);
}

void AgreementView::measure(const std::shared_ptr<const World>& world, const std::vector<LayerColumn>& columns) {
    measuring_.cancel();
    disagreements_.clear();
    const bool isReady = world && columns.size() > 1 && columns.front().layerStates;
    setPlaceholder(isReady ? "Comparing…" : "Choose a second layerStates to compare with the reference.");
    if (!isReady) {
        setRows({});
        emit measured();
        return;
    }
    measuring_.ask(
        [world, columns](const Task& task) {
            std::pair<Rows, std::set<Example>> result{{{"", "Agreement", "=", "−", "+", "≠"}, {}, 0}, {}};
            auto& rows = result.first.rows;
            for (const LayerColumn& column : std::span(columns).subspan(1)) {
                const Agreement agreement = column.layerStates ? measureAgreement(*world, *columns.front().layerStates,
                                                                                  *column.layerStates, task)
                                                               : Agreement();
                rows.push_back(rowOfCounts(concat(column.title, column.layerStates
                                                                    ? concat(", ", agreement.steps, " steps in common")
                                                                    : ", not ready"),
                                           agreement.overall));
                if (agreement.steps == 0) {
                    std::fill(rows.back().begin() + 1, rows.back().end(), TableCell());
                }
                for (const auto& [attribute, counts] : agreement.byAttribute) {
                    rows.push_back(rowOfCounts("↳ " + attribute, counts));
                }
                result.second.insert(agreement.disagreements.begin(), agreement.disagreements.end());
            }
            return result;
        },
        [this](std::pair<Rows, std::set<Example>> result) {
            setRows(std::move(result.first));
            disagreements_ = std::move(result.second);
            emit measured();
        });
}

} // namespace statelens
