#pragma once

#include "analysis/survey.h"

#include <QAbstractListModel>
#include <QStyledItemDelegate>

namespace statelens {

/// How one run has done on one transcript, by its survey.
struct TranscriptScore {
    std::string letter;
    std::size_t series = 0;
    std::size_t wrong = 0;
    std::size_t total = 0;
};

struct TranscriptRow {
    const Transcript* transcript = nullptr;
    std::size_t annotatedSteps = 0;
    std::vector<TranscriptScore> scores;

    std::size_t errors() const;
};

struct TranscriptQuery {
    struct SurveyedRun {
        std::string letter;
        std::size_t series = 0;
        std::shared_ptr<const Survey> survey;

        bool operator==(const SurveyedRun&) const = default;
    };

    std::shared_ptr<const Corpus> corpus;
    std::string split;
    QString words;
    std::vector<SurveyedRun> runs;
    bool putsErrorsFirst = false;

    bool operator==(const TranscriptQuery&) const = default;
};

/// The rows point into the query's corpus. It can be called on any thread.
std::vector<TranscriptRow> findTranscripts(const TranscriptQuery& query, const Task& task);

class TranscriptRowsModel : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    void reset(std::shared_ptr<const Corpus> corpus, std::vector<TranscriptRow> rows);
    const TranscriptRow& rowAt(int row) const { return rows_.at(row); }
    QModelIndex indexOf(const Transcript* transcript) const;

    int rowCount(const QModelIndex& parent) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::shared_ptr<const Corpus> corpus_; ///< keeps the rows alive
    std::vector<TranscriptRow> rows_;
};

/// Draws how a transcript begins, its id and its size, and then its annotated steps or each run's right states.
class TranscriptRowDelegate : public QStyledItemDelegate {
public:
    TranscriptRowDelegate(const TranscriptRowsModel& rows, QObject* parent)
        : QStyledItemDelegate(parent), rows_(rows) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    const TranscriptRowsModel& rows_;
};

} // namespace statelens
