#include "widgets/inside/pair_list.h"

namespace statelens {
namespace {

/// The text from a little before its changed word on, with that word underlined and bold.
QString withChangeMarked(const QString& text, const QString& other, const QString& word) {
    constexpr qsizetype mostBefore = 120;
    constexpr qsizetype mostAfter = 400;
    const qsizetype differs = std::mismatch(text.begin(), text.end(), other.begin(), other.end()).first - text.begin();
    const qsizetype begin = differs == 0 ? 0 : text.lastIndexOf(' ', differs - 1) + 1;
    const qsizetype shownFrom = begin > mostBefore ? text.indexOf(' ', begin - mostBefore) : 0;
    const QString after = text.mid(begin + word.size());
    return (shownFrom > 0 ? "…" : "") + text.mid(shownFrom, begin - shownFrom).toHtmlEscaped() + "<b><u>" +
           text.mid(begin, word.size()).toHtmlEscaped() + "</u></b>" + after.left(mostAfter).toHtmlEscaped() +
           (after.size() > mostAfter ? "…" : "");
}

QString sideOfPair(const char* name, const std::string& text, const std::string& other, const std::string& word,
                   const std::string& state) {
    return QString("<p><b>") + name + ":</b> " + withChangeMarked(qs(text), qs(other), qs(word)) + "<br>→ <i>" +
           qs(state).toHtmlEscaped() + "</i></p>";
}

} // namespace

PairList::PairList(Session& session)
    : session_(session), count_(makeHint({}, "pairCount")), rows_(new RowsView("pairs", "The cell's minimal pairs")),
      texts_(titled(new QTextEdit, "The pair's texts and true states")) {
    texts_->setObjectName("pairTexts");
    texts_->setReadOnly(true);
    texts_->setTabChangesFocus(true);
    texts_->setFrameShape(QFrame::NoFrame);
    rows_->setSortingEnabled(false);
    QSplitter* parts = makeSplitter("pairParts", Qt::Vertical, {{rows_, 2}, {texts_, 3}});
    setLayout(rowOf({makeCard(makeHeading("Minimal pairs"), columnOf({count_, parts}, 1))}));
    layout()->setContentsMargins(0, 0, 0, 0);
    connect(rows_, &RowsView::rowChosen, this, [this](int row) {
        chosen_ = static_cast<std::size_t>(row);
        showTexts();
        emit pairChosen();
    });
    connect(&making_, &Requests::failed, this, [this] { count_->setText("There are none."); });
}

void PairList::point(const InsideSubject& subject) {
    making_.cancel();
    list({});
    count_->setText("The simulator is making them…");
    making_.ask(
        [subject, models = session_.exactModels()](const Task& task) {
            const std::pair<Corpus, EntityAt> part = subject.inSplit();
            return models->with(subject.shown.run, task, [&](const Predictor& predictor) {
                return pairsOfCell(predictor, part.first, part.second.example, part.second.entity, pairsOfferedForCell,
                                   Inquiry().seed, task);
            });
        },
        [this](std::vector<JudgedPair> pairs) { list(std::move(pairs)); });
}

void PairList::list(std::vector<JudgedPair> pairs) {
    pairs_ = std::move(pairs);
    chosen_ = 0;
    Rows rows{{"Step", "The changed word", "Gap", "Told apart"}, {}, 1};
    std::size_t apart = 0;
    for (const auto& [pair, preference] : pairs_) {
        const PairOrigin& origin = pair.origin.value();
        TableRow& row =
            rows.rows.emplace_back(TableRow{origin.changedStep, origin.cleanWord + " → " + origin.corruptedWord,
                                            TableCell(formatFixed(preference.gap(), 2), preference.gap()),
                                            preference.tellsApart() ? TableCell("yes") : TableCell("no", Tone::Note)});
        row[2].explanation = "How much higher the answer's log-odds against the foil are after the clean text";
        apart += preference.tellsApart() ? 1 : 0;
    }
    count_->setText(qs(concat("The model tells ", apart, " of ", pairs_.size(), " apart.")));
    rows_->setRows(std::move(rows));
    rows_->markRow(pairs_.empty() ? -1 : 0);
    showTexts();
}

void PairList::showTexts() {
    if (chosen_ >= pairs_.size()) {
        texts_->clear();
        return;
    }
    const PairTexts& texts = pairs_[chosen_].pair.texts;
    const PairOrigin& origin = pairs_[chosen_].pair.origin.value();
    texts_->setHtml(sideOfPair("Clean", texts.clean, texts.corrupted, origin.cleanWord, texts.answer) +
                    sideOfPair("Corrupted", texts.corrupted, texts.clean, origin.corruptedWord, texts.foil));
}

} // namespace statelens
