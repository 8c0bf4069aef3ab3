#include "widgets/generations/sample_column.h"

#include "widgets/parts/controls.h"

#include <cmath>

namespace statelens {
namespace {

QTextCharFormat inColour(const QColor& colour, QFont::Weight weight = QFont::Normal) {
    QTextCharFormat format;
    format.setForeground(colour);
    format.setFontWeight(weight);
    return format;
}

bool isWhole(const std::string& text) {
    return !qs(text).contains(QChar::ReplacementCharacter);
}

QTextCursor newParagraph(QTextDocument* document, double spaceAbove) {
    QTextCursor cursor(document);
    cursor.movePosition(QTextCursor::End);
    QTextBlockFormat block;
    block.setTopMargin(spaceAbove);
    cursor.insertBlock(block, QTextCharFormat());
    return cursor;
}

} // namespace

SampleColumn::SampleColumn(const QString& name, bool offersPlayingOn) : offersPlayingOn_(offersPlayingOn) {
    setObjectName(name);
    setOpenLinks(false);
    setMinimumWidth(220);
    connect(this, &QTextBrowser::anchorClicked, this,
            [this](const QUrl& link) { emit playedOn(std::string(sentences_.at(link.fragment().toULongLong()))); });
}

void SampleColumn::begin(const std::string& title, const QColor& colour) {
    clear();
    sentences_.clear();
    setAccessibleName(qs(title));
    QTextCursor cursor(document());
    QTextCharFormat bold;
    bold.setFontWeight(QFont::Bold);
    cursor.insertText("■ ", inColour(colour));
    cursor.insertText(qs(title), bold);
    moveCursor(QTextCursor::Start);
}

void SampleColumn::addRemark(const std::string& remark) {
    newParagraph(document(), 8).insertText(qs(remark), inColour(Qt::darkGray));
}

void SampleColumn::addTokens(QTextCursor& cursor, const ScoredSample& scored) {
    // Tokens that split a character do not spell the sentence, which then stands whole before them.
    const bool isSplit =
        std::ranges::any_of(scored.tokens, [](const ScoredToken& token) { return !isWhole(token.text); });
    if (scored.tokens.empty() || (isSplit && isWhole(scored.sample.text))) {
        cursor.insertText(qs(scored.sample.text) + " ", QTextCharFormat());
    }
    for (const auto& [text, probability] : scored.tokens) {
        QTextCharFormat format;
        format.setBackground(
            colours::faint(colours::changed, static_cast<int>(std::clamp(-26 * std::log(probability), 0.0, 150.0))));
        format.setToolTip(plainTip(QString("“%1”: %2%").arg(qs(text), QString::number(100 * probability, 'g', 3))));
        const bool isClosing = text == "</s>" || (text == "\n" && &text == &scored.tokens.back().text);
        cursor.insertText(text == "<s>" ? "" : isClosing ? " ↵" : qs(text).replace('\n', ' '), format);
    }
}

void SampleColumn::add(const ScoredSample& scored) {
    QTextCursor cursor = newParagraph(document(), 10);
    addTokens(cursor, scored);
    cursor = newParagraph(document(), 0);
    std::vector<std::string> details;
    if (const auto& judgement = scored.sample.judgement) {
        const bool isCoherent = judgement->verdict == Verdict::Coherent;
        cursor.insertText(qs(concat(isCoherent ? "✓ " : "✗ ", nameOf(judgement->verdict), "  ")),
                          inColour(isCoherent ? colours::right : colours::wrong, QFont::Bold));
        details.push_back(judgement->reason);
        if (judgement->isAmbiguous) {
            details.emplace_back("ambiguous");
        }
    }
    double logProbability = 0;
    for (const ScoredToken& token : scored.tokens) {
        logProbability += std::log(token.probability);
    }
    details.insert(details.end(), scored.tokens.empty() ? 0 : 1, "log p " + formatFixed(logProbability, 1));
    cursor.insertText(qs(join(details, " · ") + "  "), inColour(Qt::darkGray));
    if (offersPlayingOn_) {
        QTextCharFormat link = inColour(colours::ofSeries(0));
        link.setAnchor(true);
        link.setAnchorHref(QString("#%1").arg(sentences_.size()));
        link.setFontUnderline(true);
        cursor.insertText("Play\u00a0on", link);
        sentences_.push_back(scored.sample.text);
    }
}

SampleColumns::SampleColumns(QString name, bool offersPlayingOn)
    : name_(std::move(name)), offersPlayingOn_(offersPlayingOn) {
    auto* row = new QWidget;
    (new QHBoxLayout(row))->setContentsMargins(0, 0, 0, 0);
    setWidget(row);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
}

void SampleColumns::setCount(std::size_t count) {
    while (columns_.size() < count) {
        widget()->layout()->addWidget(columns_.emplace_back(new SampleColumn(name_, offersPlayingOn_)));
        // Queued, since playing on rewrites the column whose link is being followed.
        connect(columns_.back(), &SampleColumn::playedOn, this, &SampleColumns::playedOn, Qt::QueuedConnection);
    }
    for (std::size_t index = 0; index < columns_.size(); ++index) {
        columns_[index]->setVisible(index < count);
    }
}

} // namespace statelens
