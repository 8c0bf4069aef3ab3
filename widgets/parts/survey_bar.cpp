#include "widgets/parts/survey_bar.h"

#include "widgets/session/surveys.h"

namespace statelens {

SurveyBar::SurveyBar(Session& session, const QString& name, std::string question)
    : Panel(session), question_(std::move(question)), status_(makeHint()), start_(makeButton("Survey", name)),
      stop_(makeButton("Stop", name + "Stop")), warnings_(new WarningsView(name + "Warnings", 1)) {
    QHBoxLayout* row = rowOf({start_, stop_, status_});
    row->setStretch(2, 1);
    offer_ = columnOf({row}, 0);
    setLayout(rowOf({columnOf({offer_, warnings_}, 0)}));
    layout()->setContentsMargins(0, 0, 0, 0);
    connect(start_, &QPushButton::clicked, this, [this] {
        for (const ShownRun& shown : session_.selection().shownRuns()) {
            session_.surveys().request(shown.run);
        }
    });
    connect(stop_, &QPushButton::clicked, this, [this] {
        for (const ShownRun& shown : session_.selection().shownRuns()) {
            session_.jobs().stop(session_.surveys().jobIdOf(shown.run));
        }
    });
    follow(&session.surveys(), &Surveys::changed);
    follow(&session.jobs(), &JobBoard::changed);
}

void SurveyBar::refresh() {
    std::vector<std::string> lacking;
    QStringList progress;
    Warnings warnings;
    for (const ShownRun& shown : session_.selection().shownRuns()) {
        if (const std::string id = session_.surveys().jobIdOf(shown.run); session_.jobs().isActive(id)) {
            progress.append(qs(shown.letter) + ": " + describeJob(*session_.jobs().find(id)));
        } else if (session_.surveys().lacks(shown.run)) {
            lacking.push_back(shown.letter);
        } else if (const auto survey = session_.surveys().of(shown.run)) {
            addWarnings(warnings, survey->warnings);
        }
    }
    warnings_->display(warnings);
    const std::string& split = session_.selection().split();
    offer_->setVisible(!lacking.empty() || !progress.isEmpty());
    start_->setVisible(!lacking.empty());
    stop_->setVisible(!progress.isEmpty());
    status_->setText(
        !progress.isEmpty()
            ? progress.join("  |  ")
            : qs(concat(question_, question_.empty() ? "" : " ", "This needs the states and samples of ",
                        join(lacking, " and "), " for every context of the ",
                        split.empty() ? "corpus" : split + " split", ". A survey works them out once, and is kept.")));
}

} // namespace statelens
