#pragma once

#include "widgets/parts/rows_view.h"
#include "widgets/session/session.h"

namespace statelens {

/// What a run could have written instead: the valid sentences that were not sampled, and the rivals of a sentence's
/// tokens.
class OtherSentences : public QWidget {
    Q_OBJECT

public:
    explicit OtherSentences(Session& session);

    /// Empties both lists, for another context.
    void begin(Subject subject);
    /// They are ranked by the first run that scores sentences on this machine.
    void showUnsampled(std::vector<Sample> samples);
    void showRivals(const ShownRun& shown, const std::string& sentence, bool comesToFront);

signals:
    void sentenceOpened(const std::string& sentence);

private:
    Session& session_;
    Subject subject_;
    RowsView* unsampled_;
    RowsView* rivals_;
    QLabel* rivalsTitle_;
    QTabWidget* tabs_;
    std::vector<std::string> sentences_; ///< one for each row of the unsampled ones
    Requests ranking_;
    Requests scoring_;
};

} // namespace statelens
