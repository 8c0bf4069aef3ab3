#include "widgets/parts/transcript_picker.h"
#include "widgets/parts/copying.h"

#include <QAbstractListModel>

#include <algorithm>

namespace statelens {

class TranscriptListModel : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    void reset(std::shared_ptr<const Corpus> corpus, std::vector<const Transcript*> rows) {
        beginResetModel();
        corpus_ = std::move(corpus);
        rows_ = std::move(rows);
        endResetModel();
    }

    const std::string& idAt(int row) const { return rows_.at(row)->id; }

    QModelIndex indexOf(const Transcript* transcript) const {
        return index(static_cast<int>(std::ranges::find(rows_, transcript) - rows_.begin()));
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(rows_.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const Transcript& transcript = *rows_.at(index.row());
        if (role == Qt::DisplayRole) {
            return qs(transcript.id).simplified();
        }
        return role == Qt::ToolTipRole ? plainTip(qs(transcript.steps.back().text)) : QVariant();
    }

private:
    std::shared_ptr<const Corpus> corpus_; ///< keeps the rows alive
    std::vector<const Transcript*> rows_;
};

namespace {

std::vector<const Transcript*> matching(const Corpus& corpus, const std::string& split, const QString& query,
                                        const Task& task) {
    const auto has = [&](const std::string& text) { return qs(text).contains(query, Qt::CaseInsensitive); };
    std::vector<const Transcript*> rows;
    for (const Transcript& transcript : corpus.transcripts) {
        throwIfStopped(task.stop);
        if ((split.empty() || transcript.split == split) &&
            (has(transcript.id) || std::ranges::any_of(transcript.steps, has, &Step::text))) {
            rows.push_back(&transcript);
        }
    }
    return rows;
}

} // namespace

std::vector<Choice> corpusChoices(const Catalogue& catalogue) {
    std::vector<Choice> choices;
    for (const CorpusEntry& corpus : catalogue.corpora) {
        choices.push_back({corpus.id, corpus.name});
    }
    return choices;
}

std::vector<Choice> importedCorpusChoices(const Catalogue& catalogue) {
    std::vector<Choice> choices = corpusChoices(catalogue);
    std::erase_if(choices, [&](const Choice& choice) { return catalogue.corpus(choice.id)->fingerprint.empty(); });
    return choices;
}

std::vector<Choice> modelChoices(const Catalogue& catalogue) {
    auto choices = choicesOf({tinyModel, tinyCausalModel, "facebook/bart-base", "google-t5/t5-small",
                              "google/flan-t5-small", "EleutherAI/pythia-70m", "openai-community/gpt2",
                              usualPromptedModel, usualPromptedModel + "-Instruct"});
    for (Choice& choice : choices) {
        choice.label += isTiny(choice.id) ? " (new, no download)" : "";
    }
    for (const RunEntry& run : catalogue.runs) {
        if (run.modelSaved) {
            choices.push_back({run.folder.path().string(), "Run " + run.name});
        }
    }
    return choices;
}

std::vector<Choice> runChoices(const Catalogue& catalogue) {
    std::vector<Choice> choices;
    for (const RunEntry& run : catalogue.runs) {
        if (run.answersSaved) {
            choices.push_back({run.id, run.name});
        }
    }
    return choices;
}

TranscriptPicker::TranscriptPicker(Session& session)
    : session_(session), corpora_(makeCombo("corpora")), splits_(makeCombo("splits")), query_(new QLineEdit),
      list_(new QListView), count_(makeHint({}, "transcriptCount")),
      previous_(makeButton("◀", "previousStep", Qt::ALT | Qt::Key_Left)), step_(makeLabel()),
      next_(makeButton("▶", "nextStep", Qt::ALT | Qt::Key_Right)), model_(new TranscriptListModel(this)) {
    corpora_->setAccessibleName("Corpus");
    splits_->setAccessibleName("Split");
    previous_->setAccessibleName("Previous step");
    next_->setAccessibleName("Next step");
    previous_->setFixedWidth(36);
    next_->setFixedWidth(36);
    query_->setObjectName("search");
    query_->setPlaceholderText("Search ids and text");
    query_->setClearButtonEnabled(true);
    list_->setObjectName("transcripts");
    list_->setUniformItemSizes(true);
    list_->setModel(model_);
    list_->setLayoutMode(QListView::Batched);
    list_->setBatchSize(2000);
    makeCopyable(list_);
    setLayout(rowOf(
        {columnOf({corpora_, splits_, query_, list_, count_, rowOf({previous_, nullptr, step_, nullptr, next_})}, 3)}));
    layout()->setContentsMargins(0, 0, 0, 0);

    connect(previous_, &QPushButton::clicked, this, [this] { moveStep(-1); });
    connect(next_, &QPushButton::clicked, this, [this] { moveStep(1); });
    connect(splits_, &QComboBox::currentIndexChanged, this, [this] { session_.selectSplit(chosenId(splits_)); });
    connect(&session, &Session::corpusChanged, this, &TranscriptPicker::showSplits);

    connect(corpora_, &QComboBox::currentIndexChanged, this, [this] { session_.selectCorpus(chosenId(corpora_)); });
    connect(query_, &QLineEdit::textChanged, this, &TranscriptPicker::search);
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& rows) {
        if (!rows.isEmpty() && model_->idAt(rows.front().top()) != session_.selection().transcript) {
            session_.selectTranscript(model_->idAt(rows.front().top()));
        }
    });
    connect(&session, &Session::corpusChanged, this, &TranscriptPicker::search);
    connect(&session, &Session::selectionChanged, this, &TranscriptPicker::showSelection);
}

void TranscriptPicker::moveStep(int by) {
    session_.selectCell(session_.selection().step + by, session_.selection().entity);
}

void TranscriptPicker::showSplits() {
    counting_.cancel();
    splits_->hide();
    if (const auto corpus = session_.corpus()) {
        counting_.ask([corpus](const Task&) { return splitSizes(*corpus); },
                      [this](const std::map<std::string, std::size_t>& sizes) {
                          std::vector<Choice> choices{{"", "All splits"}};
                          for (const auto& [name, size] : sizes) {
                              choices.insert(choices.end(), name.empty() || sizes.size() == 1 ? 0 : 1,
                                             {name, concat(name, " (", size, ")")});
                          }
                          setChoices(splits_, choices, session_.selection().split);
                          splits_->setVisible(choices.size() > 1);
                          session_.selectSplit(chosenId(splits_));
                      });
    }
}

void TranscriptPicker::search() {
    searchedSplit_ = session_.selection().split;
    searches_.cancel();
    const std::shared_ptr<const Corpus> corpus = session_.corpus();
    if (!corpus) {
        model_->reset(nullptr, {});
        count_->setText(session_.selection().corpus.empty() ? "No transcripts yet" : "Reading…");
        return;
    }
    searches_.ask([corpus, split = searchedSplit_, query = query_->text().trimmed()](
                      const Task& task) { return matching(*corpus, split, query, task); },
                  [this, corpus](std::vector<const Transcript*> rows) {
                      count_->setText(QString("%1 of %2 transcripts").arg(rows.size()).arg(corpus->transcripts.size()));
                      model_->reset(corpus, std::move(rows));
                      showSelection();
                  });
}

void TranscriptPicker::showSelection() {
    setChoices(corpora_, corpusChoices(session_.catalogue()), session_.selection().corpus);
    const Transcript* transcript = session_.transcript().get();
    const std::size_t step = session_.selection().step;
    previous_->setEnabled(transcript != nullptr && step > 0);
    next_->setEnabled(transcript != nullptr && step + 1 < transcript->steps.size());
    step_->setText(transcript != nullptr ? QString("Step %1 of %2").arg(step).arg(transcript->steps.size() - 1) : "");
    if (searchedSplit_ != session_.selection().split) {
        setCurrentChoice(splits_, session_.selection().split);
        search();
    }
    if (const QModelIndex index = model_->indexOf(transcript); index != list_->currentIndex()) {
        list_->setCurrentIndex(index);
    }
}

} // namespace statelens
