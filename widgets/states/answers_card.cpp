#include "widgets/states/answers_card.h"

#include "widgets/states/prompt_view.h"

namespace statelens {

AnswersCard::AnswersCard(Session& session, const StateGridModel& states)
    : session_(session), states_(states), heading_(makeHeading({})),
      alternatives_(new RowsView("alternatives", "The likeliest states")),
      written_(titled(makeCodeView("writtenAnswers"), "The answers as written")) {
    alternatives_->setPlaceholder("No run has named this entity at this step.");
    alternatives_->setSortingEnabled(false);
    written_->setPlaceholderText("No shown run has written a state in words here.");
    QTabWidget* tabs = makeTabs(
        "answerTabs", {{alternatives_, "Alternatives"}, {written_, "As written"}, {new PromptView(session), "Prompt"}});
    setLayout(rowOf({makeCard(heading_, tabs)}));
    layout()->setContentsMargins(0, 0, 0, 0);
    connect(&states, &StateGridModel::stepChanged, this, &AnswersCard::refresh);
    connect(&session.selection(), &SelectionModel::changed, this, &AnswersCard::refresh);
}

void AnswersCard::refresh() {
    const std::vector<std::string>& entities = states_.entities();
    const std::string& selected = session_.selection().entity();
    const bool isKnown = std::ranges::count(entities, selected) > 0;
    const std::string entity = isKnown || entities.empty() ? selected : entities.front();
    heading_->setText(entities.empty() ? "The runs' answers" : qs("The state of " + entity).simplified());
    const StateCell cell = states_.cell(states_.step(), entity);
    Rows rows{{"Run", "State", "", "p"}, {}, 1};
    std::vector<std::string> written;
    for (std::size_t index = 0; index < states_.runs().size(); ++index) {
        const ShownRun& shown = states_.runs()[index];
        if (const StateAnswer* answer = states_.answerAt(index, states_.step()); answer != nullptr && answer->text) {
            written.push_back(concat(shown.letter, ": ", answer->text->empty() ? "(nothing)" : *answer->text));
        }
        for (const auto& [facts, probability] : cell.runs[index].alternatives) {
            const bool isGold = cell.gold && worldOf(*states_.transcript()).canonical(*cell.gold) == facts;
            rows.rows.push_back({shown.letter,
                                 {(isGold ? "✓ " : "") + describeFacts(facts), isGold ? Tone::Good : Tone::Plain},
                                 probability ? TableCell(ShareBar{*probability, shown.series}) : TableCell(),
                                 probability ? TableCell(formatPercent(*probability), *probability) : TableCell()});
        }
    }
    alternatives_->setRows(std::move(rows));
    alternatives_->setHeaderHidden(true);
    if (const QString text = qs(join(written, "\n\n")); text != written_->toPlainText()) {
        written_->setPlainText(text);
    }
}

} // namespace statelens
