#pragma once

#include "studies/study_questions.h"

#include <QGridLayout>
#include <QWidget>

namespace statelens {

/// A study's questions, each with its answer, its size and its interval.
class QuestionCards : public QWidget {
public:
    QuestionCards();

    void display(const std::vector<StudyQuestion>& questions);

private:
    QGridLayout* grid_;
    std::vector<StudyQuestion> shown_;
};

} // namespace statelens
