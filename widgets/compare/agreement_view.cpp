#include "widgets/compare/agreement_view.h"

#include "evaluation/metric.h"

namespace statelens {
namespace {

TableRow rowOfCounts(const std::string& title, const AccordCounts& counts) {
    const RaterAgreement& rated = counts.rated;
    const std::string shareInterval = rated.shareInterval
                                          ? concat(formatFixed(100 * rated.shareInterval->low, 1), " to ",
                                                   formatFixed(100 * rated.shareInterval->high, 1))
                                          : "no interval";
    const std::string kappaInterval = rated.kappaInterval ? concat(formatFixed(rated.kappaInterval->low, 2), " to ",
                                                                   formatFixed(rated.kappaInterval->high, 2))
                                                          : "no interval";
    TableRow row{title,
                 {concat(formatPercent(counts.share()), " (", shareInterval, ")"), counts.share()},
                 rated.kappa ? TableCell(concat(formatFixed(*rated.kappa, 2), " (", kappaInterval, ")"), *rated.kappa)
                             : TableCell("undefined")};
    row[1].explanation = "The share that agrees, among the facts that either column has. The 95% interval is over "
                         "transcripts, and needs five.";
    row[2].explanation = "Agreement beyond chance: 1 is perfect, and 0 is what chance gives. It is undefined where "
                         "both columns always give one value.";
    row.insert(row.end(), counts.counts.begin(), counts.counts.end());
    return row;
}

void addRowsOf(Rows& table, const LayerColumn& column, const Agreement& agreement) {
    if (agreement.steps == 0) {
        table.rows.emplace_back(table.headers.size()).front() =
            column.title + (column.states ? ", no step in common" : ", not ready");
        return;
    }
    table.rows.push_back(rowOfCounts(concat(column.title, ", ", agreement.steps, " steps"), agreement.overall));
    // A single attribute would only repeat the row above.
    if (agreement.byAttribute.size() > 1) {
        for (const auto& [attribute, counts] : agreement.byAttribute) {
            table.rows.push_back(rowOfCounts("↳ " + attribute, counts));
        }
    }
}

} // namespace

AgreementView::AgreementView() : RowsView("agreement", "Agreement with the reference") {
    setSortingEnabled(false);
}

void AgreementView::measure(const std::shared_ptr<const World>& world, const std::vector<LayerColumn>& columns,
                            std::size_t steppedColumns, Matching matching) {
    measuring_.cancel();
    const bool isReady = world && columns.size() > 1 && columns.front().states;
    setPlaceholder(isReady ? "Comparing…"
                           : "Choose a second column above, to see how far it agrees with the reference.");
    if (!isReady) {
        disagreements_.clear();
        setRows({});
        emit measured();
        return;
    }
    using Result = std::pair<Rows, std::set<Example>>;
    measuring_.ask(
        [world, columns, steppedColumns, matching](const Task& task) {
            Result result{{{"Column", "Agreement (95%)", "Cohen's κ (95%)", "=", "−", "+", "≠"}, {}, 0}, {}};
            for (std::size_t index = 1; index < columns.size(); ++index) {
                const LayerColumn& column = columns[index];
                const Agreement agreement =
                    column.states ? measureAgreement(*world, *columns.front().states, *column.states, matching, task)
                                  : Agreement();
                addRowsOf(result.first, column, agreement);
                if (index < steppedColumns) {
                    result.second.insert(agreement.disagreements.begin(), agreement.disagreements.end());
                }
            }
            return result;
        },
        [this](Result result) {
            setRows(std::move(result.first));
            disagreements_ = std::move(result.second);
            emit measured();
        });
}

} // namespace statelens
