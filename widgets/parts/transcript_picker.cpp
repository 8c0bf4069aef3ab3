#include "widgets/parts/transcript_picker.h"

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

std::vector<const Transcript*> matching(const Corpus& corpus, const QString& query, const Task& task) {
    const auto has = [&](const std::string& text) { return qs(text).contains(query, Qt::CaseInsensitive); };
    std::vector<const Transcript*> rows;
    for (const Transcript& transcript : corpus.transcripts) {
        throwIfStopped(task.stop);
        if (has(transcript.id) || std::ranges::any_of(transcript.steps, has, &Step::text)) {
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

std::vector<Choice> modelChoices(const Catalogue& catalogue) {
    auto choices = choicesOf({tinyModel, "facebook/bart-base", "google-t5/t5-small", "google/flan-t5-small"});
    choices.front().label = "tiny (new, no download)";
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
        if (run.modelSaved) {
            choices.push_back({run.id, run.name});
        }
    }
    return choices;
}

TranscriptPicker::TranscriptPicker(Session& session)
    : session_(session), corpora_(makeCombo("corpora")), query_(new QLineEdit), list_(new QListView),
      count_(makeHint({}, "transcriptCount")), model_(new TranscriptListModel(this)) {
    query_->setObjectName("search");
    query_->setPlaceholderText("Search ids and text");
    query_->setClearButtonEnabled(true);
    list_->setObjectName("transcripts");
    list_->setUniformItemSizes(true);
    list_->setModel(model_);
    auto* layout = new QVBoxLayout(this);
    for (QWidget* widget : std::initializer_list<QWidget*>{corpora_, query_, list_, count_}) {
        layout->addWidget(widget);
    }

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

void TranscriptPicker::search() {
    searches_.cancel();
    const std::shared_ptr<const Corpus> corpus = session_.corpus();
    if (!corpus) {
        model_->reset(nullptr, {});
        count_->setText(session_.selection().corpus.empty() ? "No transcripts yet" : "Reading…");
        return;
    }
    searches_.ask(
        [corpus, query = query_->text().trimmed()](const Task& task) { return matching(*corpus, query, task); },
        [this, corpus](std::vector<const Transcript*> rows) {
            count_->setText(QString("%1 of %2 transcripts").arg(rows.size()).arg(corpus->transcripts.size()));
            model_->reset(corpus, std::move(rows));
            showSelection();
        });
}

void TranscriptPicker::showSelection() {
    setChoices(corpora_, corpusChoices(session_.catalogue()), session_.selection().corpus);
    if (const QModelIndex index = model_->indexOf(session_.transcript()); index != list_->currentIndex()) {
        list_->setCurrentIndex(index);
    }
}

} // namespace statelens
