#include "widgets/generations/other_sentences.h"

#include "analysis/what_if.h"

namespace statelens {
namespace {

struct Unsampled {
    std::vector<std::string> sentences;
    Rows rows{{"Valid, but not sampled"}, {}, 0};
    QString placeholder;
};

Unsampled findUnsampled(ModelCache& models, const Subject& subject, const std::vector<Sample>& samples,
                        const Task& task) {
    constexpr std::size_t mostRanked = 300;
    const Transcript& transcript = *subject.transcript;
    Unsampled found{unsampledSentences(transcript, subject.step, samples)};
    if (found.sentences.empty()) {
        const bool isKnown = !worldOf(transcript).validSentences(transcript, subject.step).empty();
        found.placeholder =
            isKnown ? "The samples cover every valid action." : "Nothing here tells which sentences are valid.";
        return found;
    }
    const auto ranker = std::ranges::find_if(subject.runs, [](const ShownRun& shown) {
        return obstacleTo(Service::Scores, *shown.run.record).empty() && !isServerAddress(shown.run.settings.model);
    });
    if (ranker == subject.runs.end() || found.sentences.size() > mostRanked) {
        found.rows.headers.front() += ", in no order of likelihood";
        for (const std::string& sentence : found.sentences) {
            found.rows.rows.push_back({sentence});
        }
        return found;
    }
    found.rows.headers.append(qs("log p, " + ranker->letter));
    const auto ranking = models.ranked(ranker->run, transcript, subject.step, found.sentences, task);
    found.sentences.clear();
    for (const auto& [sentence, logProbability] : ranking) {
        found.sentences.push_back(sentence);
        found.rows.rows.push_back({sentence, {formatFixed(logProbability, 1), logProbability}});
    }
    return found;
}

std::string shownToken(const std::string& text) {
    return text == "</s>" || text == "\n" ? "↵" : std::string(trim(text).empty() ? "␣" : trim(text));
}

Rows rowsOfRivals(const std::vector<ScoredToken>& tokens) {
    constexpr double leastShown = 0.005;
    Rows rows{{"Token", "p", "Instead"}, {}, 2};
    for (const ScoredToken& token : tokens) {
        std::vector<std::string> rivals;
        for (const auto& [text, probability] : token.rivals) {
            if (probability >= leastShown) {
                rivals.push_back(concat(shownToken(text), " ", formatFixed(100 * probability, 0), "%"));
            }
        }
        if (token.text != "<s>") {
            rows.rows.push_back({shownToken(token.text), formatPercent(token.probability), join(rivals, " · ")});
        }
    }
    return rows;
}

} // namespace

OtherSentences::OtherSentences(Session& session)
    : session_(session), unsampled_(new RowsView("unsampled", "Valid sentences that were not sampled")),
      rivals_(new RowsView("rivalTokens", "Other likely tokens")), rivalsTitle_(makeHint({}, "rivalsTitle")),
      tabs_(makeTabs("otherSentences", {{columnOf({rivalsTitle_, rivals_}, 1), "Other likely tokens"},
                                        {unsampled_, "Valid sentences"}})) {
    unsampled_->setTextElideMode(Qt::ElideMiddle);
    rivals_->setSortingEnabled(false);
    rivals_->setPlaceholder("Follow “Tokens” beside a sentence. A model on a server has none to show.");
    setLayout(rowOf({tabs_}));
    layout()->setContentsMargins(0, 0, 0, 0);
    connect(unsampled_, &RowsView::rowOpened, this,
            [this](int row) { emit sentenceOpened(std::string(sentences_.at(row))); });
    connect(&ranking_, &Requests::failed, unsampled_, &RowsView::setPlaceholder);
    connect(&scoring_, &Requests::failed, rivalsTitle_, &QLabel::setText);
}

void OtherSentences::begin(Subject subject) {
    subject_ = std::move(subject);
    ranking_.cancel();
    scoring_.cancel();
    unsampled_->setRows({});
    unsampled_->setPlaceholder("Sampling…");
    rivals_->setRows({});
    rivalsTitle_->clear();
}

void OtherSentences::showUnsampled(std::vector<Sample> samples) {
    ranking_.ask([subject = subject_, samples = std::move(samples), models = session_.models()](
                     const Task& task) { return findUnsampled(*models, subject, samples, task); },
                 [this](Unsampled found) {
                     sentences_ = std::move(found.sentences);
                     unsampled_->setPlaceholder(found.placeholder);
                     unsampled_->setRows(std::move(found.rows));
                 });
}

void OtherSentences::showRivals(const ShownRun& shown, const std::string& sentence, bool comesToFront) {
    constexpr std::size_t rivalCount = 4;
    scoring_.cancel();
    rivals_->setRows({});
    rivalsTitle_->setText(qs(concat(shown.letter, ": ", sentence)).simplified().left(120));
    if (comesToFront) {
        tabs_->setCurrentIndex(0);
    }
    scoring_.ask(
        [subject = subject_, run = shown.run, sentence, models = session_.models()](const Task& task) {
            return rowsOfRivals(
                models->scored(run, *subject.transcript, subject.step, {Sample{sentence}}, rivalCount, task)
                    .front()
                    .tokens);
        },
        [this](Rows rows) { rivals_->setRows(std::move(rows)); });
}

} // namespace statelens
