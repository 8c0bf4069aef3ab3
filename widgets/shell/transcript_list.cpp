#include "widgets/shell/transcript_list.h"

#include "widgets/parts/copying.h"
#include "widgets/session/surveys.h"

namespace statelens {
namespace {

const std::string byErrors = "errors";

} // namespace

TranscriptList::TranscriptList(Session& session)
    : session_(session), words_(makeField("search", "Search ids and text")),
      order_(titled(makeCombo("transcriptOrder"), "Order of the transcripts")),
      list_(titled(new QListView, "Transcripts")), count_(makeHint({}, "transcriptCount")),
      survey_(makeButton("Count their errors", "countErrors")),
      previous_(makeIconButton("previous", "Previous step", "previousStep", Qt::ALT | Qt::Key_Left)),
      step_(makeLabel()), next_(makeIconButton("next", "Next step", "nextStep", Qt::ALT | Qt::Key_Right)),
      rows_(new TranscriptRowsModel(this)) {
    words_->setClearButtonEnabled(true);
    setChoices(order_, {{"", "In the file's order"}, {byErrors, "Most errors first"}}, "");
    list_->setObjectName("transcripts");
    list_->setUniformItemSizes(true);
    list_->setModel(rows_);
    list_->setItemDelegate(new TranscriptRowDelegate(*rows_, list_));
    list_->setLayoutMode(QListView::Batched);
    list_->setBatchSize(2000);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    makeCopyable(list_);
    setLayout(rowOf(
        {columnOf({words_, order_, list_, count_, survey_, rowOf({previous_, nullptr, step_, nullptr, next_})}, 2)}));
    layout()->setContentsMargins(design::space(Space::Medium), design::space(Space::Medium), 0,
                                 design::space(Space::Small));

    connect(previous_, &QPushButton::clicked, this, [this] { moveStep(-1); });
    connect(next_, &QPushButton::clicked, this, [this] { moveStep(1); });
    connect(words_, &QLineEdit::textChanged, this, &TranscriptList::refresh);
    connect(survey_, &QPushButton::clicked, this, &TranscriptList::surveyShownRuns);
    connect(order_, &QComboBox::currentIndexChanged, this, [this] {
        goesToTop_ = chosenId(order_) == byErrors;
        refresh();
    });
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& rows) {
        const Transcript* chosen = rows.isEmpty() ? nullptr : rows_->rowAt(rows.front().top()).transcript;
        if (chosen != nullptr && chosen->id != session_.selection().transcriptId()) {
            goesToTop_ = false;
            session_.selection().selectTranscript(chosen->id);
        }
    });
    connect(&session.selection(), &SelectionModel::changed, this, &TranscriptList::refresh);
    connect(&session.surveys(), &Surveys::changed, this, &TranscriptList::refresh);
    connect(&session.jobs(), &JobBoard::changed, this, &TranscriptList::showCount);
}

void TranscriptList::moveBy(int rows) {
    if (const QModelIndex wanted = rows_->index(list_->currentIndex().row() + rows); wanted.isValid()) {
        list_->setCurrentIndex(wanted);
    }
}

void TranscriptList::moveStep(int by) {
    SelectionModel& selection = session_.selection();
    selection.selectCell(selection.step() + by, selection.entity());
}

void TranscriptList::surveyShownRuns() {
    goesToTop_ = true;
    for (const ShownRun& shown : session_.selection().shownRuns()) {
        if (shown.abilities().states) {
            session_.surveys().request(shown.run);
        }
    }
}

void TranscriptList::refresh() {
    SelectionModel& selection = session_.selection();
    TranscriptQuery wanted{
        selection.corpus(), selection.split(), words_->text().trimmed(), {}, chosenId(order_) == byErrors};
    for (const ShownRun& shown : selection.shownRuns()) {
        if (const auto survey = session_.surveys().of(shown.run); survey && shown.abilities().states) {
            wanted.runs.push_back({shown.letter, shown.series, survey});
        }
    }
    if (std::exchange(query_, wanted) != wanted) {
        search();
    }
    showCount();
    showSelection();
}

void TranscriptList::search() {
    searches_.cancel();
    if (!query_.corpus) {
        rows_->reset(nullptr, {});
        return;
    }
    searches_.ask([query = query_](const Task& task) { return findTranscripts(query, task); },
                  [this](std::vector<TranscriptRow> rows) {
                      const bool isRanked = query_.putsErrorsFirst && !query_.runs.empty() && !rows.empty();
                      rows_->reset(query_.corpus, std::move(rows));
                      showCount();
                      showSelection();
                      if (isRanked && std::exchange(goesToTop_, false)) {
                          list_->setCurrentIndex(rows_->index(0));
                      }
                  });
}

void TranscriptList::showCount() {
    std::vector<std::string> lacking;
    QString progress;
    for (const ShownRun& shown : query_.putsErrorsFirst ? session_.selection().shownRuns() : std::vector<ShownRun>()) {
        if (const std::string id = session_.surveys().jobIdOf(shown.run); session_.jobs().isActive(id)) {
            progress = "\nThe errors of " + qs(shown.letter) + " are still being counted.";
        } else if (shown.abilities().states && session_.surveys().lacks(shown.run)) {
            lacking.push_back(shown.letter);
        }
    }
    survey_->setVisible(!lacking.empty());
    if (!query_.corpus) {
        count_->setText(session_.selection().corpusId().empty() ? "No transcripts yet" : "Reading…");
        return;
    }
    const QString missing =
        lacking.empty()
            ? ""
            : qs(concat("\nThe order leaves out ", join(lacking, " and "), " until a survey has read every context."));
    count_->setText(QString("%1 of %2 transcripts").arg(rows_->rowCount({})).arg(query_.corpus->transcripts.size()) +
                    progress + missing);
}

void TranscriptList::showSelection() {
    const Transcript* transcript = session_.selection().transcript().get();
    const std::size_t step = session_.selection().step();
    previous_->setEnabled(transcript != nullptr && step > 0);
    next_->setEnabled(transcript != nullptr && step + 1 < transcript->steps.size());
    step_->setText(transcript != nullptr ? QString("Step %1 of %2").arg(step).arg(transcript->steps.size() - 1) : "");
    if (const QModelIndex index = rows_->indexOf(transcript); index != list_->currentIndex()) {
        list_->setCurrentIndex(index);
    }
}

} // namespace statelens
