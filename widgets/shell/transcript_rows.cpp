#include "widgets/shell/transcript_rows.h"

#include "widgets/parts/controls.h"
#include "widgets/parts/painting.h"

namespace statelens {
namespace {

std::vector<std::vector<TranscriptScore>> scoresByTranscript(const TranscriptQuery& query) {
    std::vector<std::vector<TranscriptScore>> scores(query.corpus->transcripts.size());
    for (const auto& [letter, series, survey] : query.runs) {
        for (const SurveyedContext& context : survey->contexts) {
            std::vector<TranscriptScore>& own = scores.at(context.example.transcript);
            if (context.isScored && (own.empty() || own.back().letter != letter)) {
                own.push_back({letter, series});
            }
            for (const EntityOutcome& outcome : context.entities) {
                if (context.isScored) {
                    own.back().wrong += outcome.isRight ? 0 : 1;
                    own.back().total += 1;
                }
            }
        }
    }
    return scores;
}

QString openingOf(const Transcript& transcript) {
    constexpr std::size_t mostBytes = 400;
    return qs(transcript.steps.front().text.substr(0, mostBytes)).simplified();
}

QString coverageOf(const TranscriptRow& row) {
    const std::size_t steps = row.transcript->steps.size();
    if (row.annotatedSteps == 0) {
        return qs(concat(steps, " steps, no states"));
    }
    return qs(row.annotatedSteps == steps ? concat(steps, " steps, all with states")
                                          : concat(steps, " steps, ", row.annotatedSteps, " with states"));
}

} // namespace

std::size_t TranscriptRow::errors() const {
    std::size_t count = 0;
    for (const TranscriptScore& score : scores) {
        count += score.wrong;
    }
    return count;
}

std::vector<TranscriptRow> findTranscripts(const TranscriptQuery& query, const Task& task) {
    const auto hasWords = [&](const std::string& text) { return qs(text).contains(query.words, Qt::CaseInsensitive); };
    const auto isAnnotated = [](const Step& step) { return !step.states.empty(); };
    std::vector<std::vector<TranscriptScore>> scores = scoresByTranscript(query);
    std::vector<TranscriptRow> rows;
    for (std::size_t index = 0; index < scores.size(); ++index) {
        throwIfStopped(task.stop);
        const Transcript& transcript = query.corpus->transcripts[index];
        if ((query.split.empty() || transcript.split == query.split) &&
            (hasWords(transcript.id) || std::ranges::any_of(transcript.steps, hasWords, &Step::text))) {
            const auto annotated = static_cast<std::size_t>(std::ranges::count_if(transcript.steps, isAnnotated));
            rows.push_back({&transcript, annotated, std::move(scores[index])});
        }
    }
    if (query.putsErrorsFirst) {
        std::ranges::stable_sort(rows, std::greater(), &TranscriptRow::errors);
    }
    return rows;
}

void TranscriptRowsModel::reset(std::shared_ptr<const Corpus> corpus, std::vector<TranscriptRow> rows) {
    beginResetModel();
    corpus_ = std::move(corpus);
    rows_ = std::move(rows);
    endResetModel();
}

QModelIndex TranscriptRowsModel::indexOf(const Transcript* transcript) const {
    return index(static_cast<int>(std::ranges::find(rows_, transcript, &TranscriptRow::transcript) - rows_.begin()));
}

int TranscriptRowsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

QVariant TranscriptRowsModel::data(const QModelIndex& index, int role) const {
    const TranscriptRow& row = rows_.at(index.row());
    if (role == Qt::DisplayRole) {
        return qs(row.transcript->id).simplified();
    }
    if (role != Qt::ToolTipRole && role != Qt::AccessibleDescriptionRole) {
        return {};
    }
    QStringList lines{qs(row.transcript->id) + ": " + coverageOf(row), openingOf(*row.transcript)};
    for (const TranscriptScore& score : row.scores) {
        lines.append(qs(concat(score.letter, ": ", score.wrong, " of ", score.total,
                               " states wrong, at the steps that metrics count")));
    }
    return role == Qt::ToolTipRole ? plainTip(lines.join('\n')) : lines.join(". ");
}

void TranscriptRowDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                                  const QModelIndex& index) const {
    const TranscriptRow& row = rows_.rowAt(index.row());
    if (option.state.testFlag(QStyle::State_Selected)) {
        paintBlock(*painter, option.rect.adjusted(2, 1, -2, -1), design::colour(Role::Selected));
    }
    painter->save();
    QRectF line(option.rect.left() + 8, option.rect.top() + 5, option.rect.width() - 16,
                option.fontMetrics.height() + 1);
    paintText(*painter, line, openingOf(*row.transcript), design::colour(Role::Ink));
    painter->setFont(design::font(TypeSize::Small));
    line.translate(0, line.height());
    paintText(*painter, line, qs(row.transcript->id), design::colour(Role::Quiet));
    line.translate(0, line.height());
    if (row.scores.empty()) {
        paintText(*painter, line, coverageOf(row), design::colour(Role::Quiet));
    } else {
        line.setWidth(line.width() / static_cast<double>(row.scores.size()));
    }
    for (const TranscriptScore& score : row.scores) {
        const QString count = qs(concat(score.letter, " ✗", score.wrong));
        const double used = painter->fontMetrics().horizontalAdvance(count.leftJustified(5, '0') + " ");
        paintText(*painter, line, count, design::colour(Role::Quiet));
        if (score.total > 0 && line.width() > used + 20) {
            paintBar(*painter, {line.left() + used, line.center().y() - 3, line.width() - used - 6, 6},
                     1 - static_cast<double>(score.wrong) / static_cast<double>(score.total),
                     design::seriesColour(score.series));
        }
        line.translate(line.width(), 0);
    }
    painter->restore();
}

QSize TranscriptRowDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const {
    return {100, 3 * option.fontMetrics.height() + 13};
}

} // namespace statelens
