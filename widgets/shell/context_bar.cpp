#include "widgets/shell/context_bar.h"

#include "widgets/parts/choices.h"
#include "widgets/shell/run_chips.h"

namespace statelens {

ContextBar::ContextBar(Session& session)
    : session_(session), corpora_(titled(makeCombo("corpora"), "Corpus")),
      splits_(titled(makeCombo("splits"), "Split")), runs_(new RunChips(session)) {
    setLook(this, "bar");
    corpora_->setMinimumContentsLength(21);
    splits_->setMinimumContentsLength(10);
    QHBoxLayout* row = rowOf({corpora_, splits_, runs_, nullptr});
    row->setStretch(2, 1);
    row->setContentsMargins(design::space(Space::Medium), design::space(Space::Small), design::space(Space::Medium),
                            design::space(Space::Small));
    setLayout(row);

    SelectionModel& selection = session.selection();
    connect(corpora_, &QComboBox::currentIndexChanged, this,
            [this, &selection] { selection.selectCorpus(chosenId(corpora_)); });
    connect(splits_, &QComboBox::currentIndexChanged, this,
            [this, &selection] { selection.selectSplit(chosenId(splits_)); });
    connect(&selection, &SelectionModel::corpusChanged, this, &ContextBar::showSplits);
    connect(&selection, &SelectionModel::changed, this, [this, &selection] {
        setChoices(corpora_, corpusChoices(session_.catalogue()), selection.corpusId());
        setCurrentChoice(splits_, selection.split());
    });
}

void ContextBar::showSplits() {
    counting_.cancel();
    splits_->hide();
    const auto corpus = session_.selection().corpus();
    if (!corpus) {
        return;
    }
    counting_.ask([corpus](const Task&) { return splitSizes(*corpus); },
                  [this](const std::map<std::string, std::size_t>& sizes) {
                      std::vector<Choice> choices{{"", "All splits"}};
                      for (const auto& [name, size] : sizes) {
                          if (!name.empty() && sizes.size() > 1) {
                              choices.push_back({name, concat(name, " (", size, ")")});
                          }
                      }
                      setChoices(splits_, choices, session_.selection().split());
                      splits_->setVisible(choices.size() > 1);
                      session_.selection().selectSplit(chosenId(splits_));
                  });
}

} // namespace statelens
