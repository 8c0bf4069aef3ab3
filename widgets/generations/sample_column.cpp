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

void addTokens(QTextCursor& cursor, const ScoredSample& scored) {
    // Tokens that split a character do not spell the sentence, which then stands whole before them.
    const bool isSplit =
        std::ranges::any_of(scored.tokens, [](const ScoredToken& token) { return !isWhole(token.text); });
    if (scored.tokens.empty() || (isSplit && isWhole(scored.sample.text))) {
        cursor.insertText(qs(scored.sample.text) + " ", QTextCharFormat());
    }
    for (const auto& [text, probability, rivals] : scored.tokens) {
        QTextCharFormat format;
        format.setBackground(design::faint(design::colour(Role::Note),
                                           static_cast<int>(std::clamp(-18 * std::log(probability), 0.0, 90.0))));
        format.setToolTip(plainTip(QString("“%1”: %2%").arg(qs(text), QString::number(100 * probability, 'g', 3))));
        const bool isClosing = text == "</s>" || (text == "\n" && &text == &scored.tokens.back().text);
        cursor.insertText(text == "<s>" ? "" : isClosing ? " ↵" : qs(text).replace('\n', ' '), format);
    }
}

/// What a decoding has done, and the first few sentences that it has turned down.
void addCheck(QTextDocument* document, const Sample& sample) {
    constexpr std::size_t mostShown = 3;
    const auto note = [document](const std::string& words) {
        newParagraph(document, 0).insertText(qs("⚠ " + words), inColour(design::colour(Role::Note)));
    };
    if (sample.check == SampleCheck::NonePassed) {
        note("Nothing in its pool passed, so this is the first.");
    } else if (sample.check == SampleCheck::Unchecked) {
        note("It is a plain sample: there is no state or no rule to choose by.");
    } else if (sample.check == SampleCheck::Passed && sample.judgement &&
               sample.judgement->verdict != Verdict::Coherent) {
        note("It was chosen by the state that the model believes in, and does not fit the true one.");
    }
    for (const TurnedDown& other : std::span(sample.turnedDown).first(std::min(mostShown, sample.turnedDown.size()))) {
        newParagraph(document, 0)
            .insertText(qs(concat("Turned down “", other.text, "”: ", other.reason)).simplified(),
                        inColour(design::colour(Role::Quiet)));
    }
    if (sample.turnedDown.size() > mostShown) {
        newParagraph(document, 0)
            .insertText(qs(concat("And ", sample.turnedDown.size() - mostShown, " more.")),
                        inColour(design::colour(Role::Quiet)));
    }
}

void addLink(QTextCursor& cursor, const QString& words, const QString& address) {
    QTextCharFormat link = inColour(design::colour(Role::Accent));
    link.setAnchor(true);
    link.setAnchorHref(address);
    link.setFontUnderline(true);
    cursor.insertText("  ", QTextCharFormat());
    cursor.insertText(words, link);
}

} // namespace

SampleColumn::SampleColumn(const QString& name, bool offersPlayingOn) : offersPlayingOn_(offersPlayingOn) {
    setObjectName(name);
    setOpenLinks(false);
    setMinimumWidth(220);
    document()->setDocumentMargin(design::space(Space::Medium));
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        const std::string sentence = std::get<ScoredSample>(entries_.at(link.fragment().toULongLong())).sample.text;
        if (link.path() == "play") {
            emit playedOn(sentence);
        } else {
            emit rivalsWanted(sentence);
        }
    });
}

void SampleColumn::begin(const std::string& title, std::size_t series) {
    title_ = title;
    series_ = series;
    entries_.clear();
    setAccessibleName(qs(title));
    writeHeading();
}

void SampleColumn::addRemark(const std::string& remark) {
    entries_.emplace_back(remark);
    write(remark);
}

void SampleColumn::add(const ScoredSample& scored) {
    entries_.emplace_back(scored);
    write(scored, entries_.size() - 1);
}

void SampleColumn::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (!isThemeChange(*event)) {
        return;
    }
    writeHeading();
    for (std::size_t place = 0; place < entries_.size(); ++place) {
        if (const auto* remark = std::get_if<std::string>(&entries_[place])) {
            write(*remark);
        } else {
            write(std::get<ScoredSample>(entries_[place]), place);
        }
    }
}

void SampleColumn::writeHeading() {
    clear();
    QTextCursor(document()).insertText(qs(title_), inColour(design::seriesColour(series_), QFont::Bold));
    moveCursor(QTextCursor::Start);
}

void SampleColumn::write(const std::string& remark) {
    newParagraph(document(), 8).insertText(qs(remark), inColour(design::colour(Role::Quiet)));
}

void SampleColumn::write(const ScoredSample& scored, std::size_t place) {
    QTextCursor cursor = newParagraph(document(), 10);
    addTokens(cursor, scored);
    cursor = newParagraph(document(), 0);
    std::vector<std::string> details;
    if (const auto& judgement = scored.sample.judgement) {
        const bool isCoherent = judgement->verdict == Verdict::Coherent;
        cursor.insertText(qs(concat(isCoherent ? "✓ " : "✗ ", nameOf(judgement->verdict), "  ")),
                          inColour(design::colour(isCoherent ? Role::Right : Role::Wrong), QFont::Bold));
        details.push_back(judgement->reason);
        if (judgement->isAmbiguous) {
            details.emplace_back("ambiguous");
        }
    }
    if (!scored.tokens.empty()) {
        double logProbability = 0;
        for (const ScoredToken& token : scored.tokens) {
            logProbability += std::log(token.probability);
        }
        details.push_back("log p " + formatFixed(logProbability, 1));
    }
    cursor.insertText(qs(join(details, " · ")), inColour(design::colour(Role::Quiet)));
    if (offersPlayingOn_) {
        addLink(cursor, "Play\u00a0on", QString("play#%1").arg(place));
    }
    if (offersPlayingOn_ && !scored.tokens.empty()) {
        addLink(cursor, "Tokens", QString("tokens#%1").arg(place));
    }
    addCheck(document(), scored.sample);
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
        connect(
            columns_.back(), &SampleColumn::rivalsWanted, this,
            [this, column = columns_.size() - 1](const std::string& sentence) { emit rivalsWanted(column, sentence); });
    }
    for (std::size_t index = 0; index < columns_.size(); ++index) {
        columns_[index]->setVisible(index < count);
    }
}

} // namespace statelens
