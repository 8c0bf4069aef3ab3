#include "widgets/results/question_cards.h"

#include "widgets/parts/controls.h"

namespace statelens {
namespace {

QWidget* makeQuestionCard(const StudyQuestion& question) {
    constexpr std::array answers{"Yes", "No", "Undecided"};
    constexpr int longestAdvice = 200;
    QLabel* answer = makeLabel(answers.at(static_cast<std::size_t>(question.answer)));
    answer->setObjectName("answer");
    setLook(answer, question.answer == Answer::Inconclusive ? "undecided" : "decided");
    QLabel* size = makeHeading(qs(question.size), TypeSize::Figure);
    size->setObjectName("answerSize");
    const std::string interval = question.interval.empty() ? "No interval" : "95%: " + question.interval;
    const QString advice = qs(question.advice);
    QLabel* details = makeHint(qs(concat(interval, ", for ", question.basis, ". ")) + advice.left(longestAdvice) +
                                   (advice.size() > longestAdvice ? "…" : ""),
                               "answerDetails");
    details->setFont(design::font(TypeSize::Small));
    details->setAlignment(Qt::AlignTop);
    QHBoxLayout* row = rowOf({size, answer, nullptr});
    row->setSpacing(design::space(Space::Large));
    row->setAlignment(answer, Qt::AlignVCenter);
    QWidget* content = columnOf({makeLabel(qs(question.question), "question"), row, details}, 2);
    content->layout()->setSpacing(2);
    QFrame* card = makeCard(nullptr, content);
    card->setToolTip(plainTip(qs(describe(question))));
    return card;
}

} // namespace

QuestionCards::QuestionCards() : grid_(new QGridLayout(this)) {
    grid_->setContentsMargins(0, 0, 0, 0);
    hide();
}

void QuestionCards::display(const std::vector<StudyQuestion>& questions) {
    if (std::exchange(shown_, questions) == questions) {
        return;
    }
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    // Four stand better in two rows of two.
    const int columns = questions.size() == 4 ? 2 : std::min(3, static_cast<int>(questions.size()));
    for (int column = 0; column < 3; ++column) {
        grid_->setColumnStretch(column, column < columns ? 1 : 0);
    }
    for (int index = 0; index < std::ssize(questions); ++index) {
        grid_->addWidget(makeQuestionCard(questions[index]), index / columns, index % columns);
    }
    setVisible(!questions.empty());
}

} // namespace statelens
