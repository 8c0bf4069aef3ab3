#include "widgets/pages/compare_page.h"

#include "widgets/compare/fact_dialog.h"
#include "widgets/compare/suggestion_panel.h"
#include "widgets/parts/context_view.h"
#include <QShortcut>

namespace statelens {
namespace {

constexpr int keyColumns = 2;
constexpr std::size_t mostSettlers = 4;
/// A value can hold commas, so this parts the values of one attribute.
constexpr const char* valueSeparator = " | ";

TableCell cellOf(const AlignedFact& fact, std::size_t column, bool isComparable) {
    const std::string values = join(fact.values[column], valueSeparator);
    const auto accord = column > 0 && isComparable ? fact.accord(column) : std::nullopt;
    if (!accord) {
        return values;
    }
    const auto index = static_cast<std::size_t>(*accord);
    return {concat(std::array{"= ", "− missing", "+ ", "≠ "}.at(index), values),
            *accord == Accord::Agrees ? Tone::Plain : Tone::Note};
}

QString editableValues(const State& facts) {
    std::vector<std::string> values;
    std::ranges::transform(facts, std::back_inserter(values), &Fact::value);
    return qs(join(values, valueSeparator));
}

} // namespace

ComparePage::ComparePage(Session& session)
    : Panel(session), columns_(new LayerColumns(session)), loose_(makeCheckBox("Match loosely", "agreeLoosely")),
      facts_(new RowsView("facts", "The facts of the selected step")), agreement_(new AgreementView),
      editor_(new LayerEditor(session, *columns_)),
      previous_(makeIconButton("previous", "Previous conflict", "previousDisagreement", Qt::SHIFT | Qt::Key_F8)),
      next_(makeButton("Next conflict (N)", "nextDisagreement", Qt::Key_N)),
      carry_(makeButton("Carry forward", "carryForward", Qt::CTRL | Qt::Key_D)), place_(makeHint({}, "disagreements")) {
    layOut();
    connect(columns_, &LayerColumns::changed, this, &ComparePage::measure);
    connect(editor_, &LayerEditor::changed, this, &ComparePage::measure);
    connect(loose_, &QCheckBox::toggled, this, &ComparePage::measure);
    connect(agreement_, &AgreementView::measured, this, &ComparePage::showPlace);
    connect(previous_, &QPushButton::clicked, this, [this] { moveToConflict(false); });
    connect(next_, &QPushButton::clicked, this, [this] { moveToConflict(true); });
    connect(new QShortcut(Qt::Key_F8, this), &QShortcut::activated, next_, &QPushButton::click);
    connect(facts_, &RowsView::rowChosen, this, [this](int row) {
        session_.selection().selectCell(session_.selection().step(), std::string(aligned_.at(row).entity));
    });
    connect(facts_, &RowsView::rowOpened, this,
            [this](int row) { facts_->editCell(row, keyColumns + static_cast<int>(ownColumn())); });
    connect(facts_, &RowsView::cellEdited, this,
            [this](int row, int, const QString& text) { setTypedValues(row, text); });
}

void ComparePage::layOut() {
    loose_->setToolTip("Ignore case, articles, spacing and final punctuation.");
    facts_->setPlaceholder("No column has a fact at this step. Add one to begin your own layer.");
    facts_->setSortingEnabled(false);
    facts_->setEditTriggers(QAbstractItemView::EditKeyPressed | QAbstractItemView::SelectedClicked);
    QTabWidget* side =
        makeTabs("compareTabs", {{agreement_, "Agreement"}, {new SuggestionPanel(session_), "Annotate next"}});
    QSplitter* above = makeSplitter(
        "compareAbove", Qt::Horizontal,
        {{makeCard(makeHeading("The text so far"), new ContextView(session_, "compareText")), 3}, {side, 6}});
    QWidget* below = columnOf({makeFactActions(), facts_,
                               makeHint("= agrees with the reference, − missing, + extra, ≠ conflicting. Enter edits "
                                        "your value, and an empty one removes the fact.")},
                              1);
    QHBoxLayout* top = rowOf({columns_, loose_});
    top->setStretch(0, 1);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(top);
    layout->addWidget(makeSplitter("compare", Qt::Vertical, {{above, 1}, {below, 2}}), 1);
    layout->addWidget(editor_);
}

QLayout* ComparePage::makeFactActions() {
    QPushButton* add = makeButton("Add a fact…", "addFact", Qt::Key_Insert);
    carry_->setToolTip("Gives your value to the following steps, until the reference next changes it (Ctrl+D).");
    QHBoxLayout* row = rowOf({previous_, next_});
    for (std::size_t column = 0; column < mostSettlers; ++column) {
        QPushButton* button = makeButton(QString("Take %1").arg(column + 1), QString("settleBy%1").arg(column),
                                         QString::number(column + 1));
        button->setToolTip(QString("Puts the value of column %1 into your layer, and goes to the next conflict (%1).")
                               .arg(column + 1));
        connect(button, &QPushButton::clicked, this, [this, column] { settleBy(column); });
        row->addWidget(button);
        settlers_.push_back(button);
    }
    row->addWidget(place_, 1);
    row->addWidget(carry_);
    row->addWidget(add);
    connect(add, &QPushButton::clicked, this, &ComparePage::addFact);
    connect(carry_, &QPushButton::clicked, this,
            [this] { editor_->carryForward(subjectOf(aligned_.at(facts_->currentRow()))); });
    return row;
}

Matching ComparePage::matching() const {
    return loose_->isChecked() ? Matching::Loose : Matching::Exact;
}

std::size_t ComparePage::ownColumn() const {
    const std::vector<LayerColumn>& chosen = columns_->columns();
    return std::ranges::find(chosen, editor_->column().title, &LayerColumn::title) - chosen.begin();
}

std::vector<LayerColumn> ComparePage::allColumns() const {
    std::vector<LayerColumn> all = columns_->columns();
    const std::size_t own = ownColumn();
    all.resize(std::max(all.size(), own + 1));
    all[own] = editor_->column();
    return all;
}

std::size_t ComparePage::steppedColumns() const {
    // With one column chosen, the conflicts are the user's own corrections.
    return std::max<std::size_t>(2, columns_->columns().size());
}

FactSubject ComparePage::subjectOf(const AlignedFact& fact) const {
    return {worldOf(*session_.selection().transcript()), fact.entity, fact.attribute, matching()};
}

void ComparePage::measure() {
    const std::vector<LayerColumn> measured = editor_->exists() ? allColumns() : columns_->columns();
    const auto transcript = session_.selection().transcript();
    agreement_->measure(transcript ? worldOf(*transcript).shared() : nullptr, measured, steppedColumns(), matching());
    refresh();
}

void ComparePage::refresh() {
    showFacts();
    showPlace();
}

void ComparePage::showFacts() {
    const std::optional<Example> example = session_.selection().example();
    if (!example) {
        aligned_.clear();
        facts_->setRows({});
        return;
    }
    Rows rows{{"Entity", "Attribute"}};
    const std::vector<LayerColumn> columns = allColumns();
    std::vector<const State*> states;
    for (const LayerColumn& column : columns) {
        states.push_back(column.states ? stateIn(*column.states, *example) : nullptr);
        const char* remark = states.back() == nullptr ? " (no state here)" : "";
        rows.headers.append(qs(concat(states.size(), "  ", column.title, column.states ? remark : " (not ready)")));
    }
    aligned_ = alignFacts(worldOf(*session_.selection().transcript()), states, matching());
    const std::size_t own = ownColumn();
    const State edited = editor_->stateToEdit();
    const FactsByEntity byEntity(edited);
    for (const AlignedFact& fact : aligned_) {
        TableRow& row = rows.rows.emplace_back(TableRow{fact.entity, fact.attribute});
        for (std::size_t column = 0; column < states.size(); ++column) {
            row.push_back(cellOf(fact, column, states.front() != nullptr && states[column] != nullptr));
        }
        // The editor has the value as it is stored, with what comparing leaves out, such as the order in a beaker.
        const State stored = subjectOf(fact).factsIn(byEntity.of(fact.entity));
        row[keyColumns + own].editable =
            stored.empty() ? qs(join(fact.values[own], valueSeparator)) : editableValues(stored);
    }
    facts_->setRows(std::move(rows));
}

void ComparePage::showPlace() {
    const std::set<Example>& all = agreement_->disagreements();
    const Example here = session_.selection().example().value_or(Example());
    previous_->setEnabled(!all.empty());
    next_->setEnabled(!all.empty());
    const bool hasFact = facts_->currentRow() >= 0;
    carry_->setEnabled(hasFact);
    const std::size_t chosen = columns_->columns().size();
    for (std::size_t column = 0; column < settlers_.size(); ++column) {
        settlers_[column]->setVisible(chosen > 1 && column < chosen);
        settlers_[column]->setEnabled(hasFact);
    }
    if (all.contains(here)) {
        place_->setText(qs(concat("Step ", std::distance(all.begin(), all.upper_bound(here)), " of the ", all.size(),
                                  " that disagree")));
    } else {
        place_->setText(qs(all.size() == 1 ? "1 step disagrees" : concat(all.size(), " steps disagree")));
    }
}

bool ComparePage::isConflict(const AlignedFact& fact) const {
    const std::vector<LayerColumn> columns = allColumns();
    const Example here = session_.selection().example().value_or(Example());
    for (std::size_t column = 1; column < std::min(steppedColumns(), columns.size()); ++column) {
        const bool isAnnotated = columns[column].states && columns[column].states->contains(here);
        if (isAnnotated && fact.accord(column).value_or(Accord::Agrees) != Accord::Agrees) {
            return true;
        }
    }
    return false;
}

bool ComparePage::markConflict(int row, bool forward) {
    for (; row >= 0 && row < std::ssize(aligned_); row += forward ? 1 : -1) {
        if (isConflict(aligned_[row])) {
            facts_->markRow(row, keyColumns + static_cast<int>(ownColumn()));
            facts_->setFocus();
            session_.selection().selectCell(session_.selection().step(), std::string(aligned_[row].entity));
            return true;
        }
    }
    return false;
}

void ComparePage::moveToConflict(bool forward) {
    const std::set<Example>& all = agreement_->disagreements();
    const Example here = session_.selection().example().value();
    if (all.contains(here) && markConflict(facts_->currentRow() + (forward ? 1 : -1), forward)) {
        return;
    }
    const auto found = forward ? all.upper_bound(here) : all.lower_bound(here);
    if (found == (forward ? all.end() : all.begin())) {
        place_->setText(forward ? "There is no later conflict" : "There is no earlier conflict");
        return;
    }
    session_.selection().selectExample(Example(forward ? *found : *std::prev(found)), "");
    markConflict(forward ? 0 : static_cast<int>(aligned_.size()) - 1, forward);
}

void ComparePage::settleBy(std::size_t column) {
    const auto states = columns_->columns().at(column).states;
    const State* state = states ? stateIn(*states, session_.selection().example().value()) : nullptr;
    if (state == nullptr || facts_->currentRow() < 0) {
        return;
    }
    const int row = facts_->currentRow();
    const FactSubject subject = subjectOf(aligned_.at(row));
    if (editor_->setFacts(subject, subject.factsIn(*state))) {
        facts_->markRow(row);
        moveToConflict(true);
    }
}

void ComparePage::setTypedValues(int row, const QString& text) {
    const AlignedFact& fact = aligned_.at(row);
    State facts;
    for (const QString& value : text.split('|')) {
        if (!value.trimmed().isEmpty()) {
            facts.push_back({fact.entity, fact.attribute, value.simplified().toStdString()});
        }
    }
    editor_->setFacts(subjectOf(fact), facts);
}

void ComparePage::addFact() {
    if (session_.selection().example()) {
        askForFact(this, session_.selection().corpus(), session_.selection().entity(), [this](const Fact& fact) {
            const FactSubject subject = subjectOf({fact.entity, fact.attribute});
            State facts = subject.factsIn(editor_->stateToEdit());
            facts.push_back(fact);
            editor_->setFacts(subject, facts);
        });
    }
}

} // namespace statelens
