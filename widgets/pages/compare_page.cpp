#include "widgets/pages/compare_page.h"

#include "widgets/compare/suggestion_panel.h"
#include "widgets/parts/context_view.h"

namespace statelens {
namespace {

constexpr int keyColumns = 2;

TableCell cellOf(const AlignedFact& fact, std::size_t column, bool isComparable) {
    const std::string values = join(fact.values[column], ", ");
    const auto accord = column > 0 && isComparable ? fact.accord(column) : std::nullopt;
    if (!accord) {
        return values;
    }
    const auto index = static_cast<std::size_t>(*accord);
    return {concat(std::array{"= ", "− missing", "+ ", "≠ "}.at(index), values),
            std::array{Tone::Plain, Tone::Note, Tone::Good, Tone::Bad}.at(index)};
}

} // namespace

ComparePage::ComparePage(Session& session)
    : Panel(session), columns_(new LayerColumns(session)), facts_(new RowsView("facts")), agreement_(new AgreementView),
      editor_(new FactEditor(session, *columns_)),
      previous_(makeButton("◀ Previous", "previousDisagreement", Qt::SHIFT | Qt::Key_F8)),
      next_(makeButton("Next ▶", "nextDisagreement", Qt::Key_F8)), place_(makeLabel({}, "disagreements")) {
    facts_->setPlaceholder("No layerStates has a fact at this step.");
    QHBoxLayout* stepping = rowOf({previous_, next_, place_});
    stepping->setStretch(2, 1);
    QTabWidget* side = makeTabs("compareTabs", {{columnOf({agreement_, stepping}, 0), "Agreement"},
                                                {new SuggestionPanel(session), "Annotate next"}});
    QSplitter* above =
        makeSplitter("compareContext", Qt::Horizontal, {{new ContextView(session, "compareText"), 4}, {side, 5}});
    QWidget* below = columnOf({facts_, makeHint("Against the reference:  = agreeing,  − missing,  + extra,  ≠ "
                                                "conflicting. Choose a fact to edit it below.")},
                              0);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(columns_);
    layout->addWidget(makeSplitter("compare", Qt::Vertical, {{above, 2}, {below, 3}}), 1);
    layout->addWidget(editor_);

    connect(columns_, &LayerColumns::changed, this, [this] {
        agreement_->measure(session_.transcript() ? worldOf(*session_.transcript()).shared() : nullptr,
                            columns_->columns());
        refresh();
    });
    connect(agreement_, &AgreementView::measured, this, &ComparePage::showPlace);
    connect(previous_, &QPushButton::clicked, this, [this] { moveToDisagreement(false); });
    connect(next_, &QPushButton::clicked, this, [this] { moveToDisagreement(true); });
    connect(facts_, &RowsView::rowChosen, this, [this](int row, int column) {
        const AlignedFact fact = aligned_.at(row);
        const std::vector<std::string>& values = fact.values.at(std::max(0, column - keyColumns));
        editor_->offer({fact.entity, fact.attribute, values.empty() ? "" : values.front()});
        session_.selectCell(session_.selection().step, fact.entity);
    });
}

void ComparePage::refresh() {
    showFacts();
    showPlace();
}

void ComparePage::showFacts() {
    const std::optional<Example> example = session_.example();
    Rows rows{{"Entity", "Attribute"}};
    std::vector<const State*> states;
    for (const auto& [title, layerStates] : columns_->columns()) {
        states.push_back(layerStates && example && layerStates->contains(*example) ? layerStates->at(*example).get()
                                                                                   : nullptr);
        rows.headers.append(qs(title) + (!layerStates               ? " (not ready)"
                                         : states.back() == nullptr ? " (no state here)"
                                                                    : ""));
    }
    aligned_ = example ? alignFacts(worldOf(*session_.transcript()), states) : std::vector<AlignedFact>();
    for (const AlignedFact& fact : aligned_) {
        TableRow& row = rows.rows.emplace_back(TableRow{fact.entity, fact.attribute});
        for (std::size_t column = 0; column < states.size(); ++column) {
            row.push_back(cellOf(fact, column, states.front() != nullptr && states[column] != nullptr));
        }
    }
    facts_->setRows(std::move(rows));
}

void ComparePage::showPlace() {
    const std::set<Example>& all = agreement_->disagreements();
    const Example here = session_.example().value_or(Example());
    previous_->setEnabled(!all.empty() && *all.begin() < here);
    next_->setEnabled(all.upper_bound(here) != all.end());
    place_->setText(qs(all.contains(here) ? concat("Disagreement ", std::distance(all.begin(), all.upper_bound(here)),
                                                   " of ", all.size())
                                          : concat(all.size(), " steps disagree")));
}

void ComparePage::moveToDisagreement(bool forward) {
    const std::set<Example>& all = agreement_->disagreements();
    const Example here = session_.example().value();
    const auto found = forward ? all.upper_bound(here) : all.lower_bound(here);
    if (found != (forward ? all.end() : all.begin())) {
        session_.selectExample(Example(forward ? *found : *std::prev(found)), "");
    }
}

} // namespace statelens
