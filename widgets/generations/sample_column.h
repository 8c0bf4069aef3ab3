#pragma once

#include "widgets/session/session.h"

#include <QScrollArea>
#include <QTextBrowser>

namespace statelens {

/// A run's sentences, each with its verdict and reason. Unlikely tokens are shaded, and tell their probability on
/// hover.
class SampleColumn : public QTextBrowser {
    Q_OBJECT

public:
    SampleColumn(const QString& name, bool offersPlayingOn);

    /// Empties the column, and heads it.
    void begin(const std::string& title, const QColor& colour);
    void addRemark(const std::string& remark);
    void add(const ScoredSample& scored);

signals:
    void playedOn(const std::string& sentence);

private:
    void addTokens(QTextCursor& cursor, const ScoredSample& scored);

    bool offersPlayingOn_;
    std::vector<std::string> sentences_;
};

/// Columns side by side, which scroll if there are many.
class SampleColumns : public QScrollArea {
    Q_OBJECT

public:
    SampleColumns(QString name, bool offersPlayingOn);

    void setCount(std::size_t count);
    SampleColumn& operator[](std::size_t index) { return *columns_.at(index); }

signals:
    void playedOn(const std::string& sentence);

private:
    QString name_;
    bool offersPlayingOn_;
    std::vector<SampleColumn*> columns_;
};

} // namespace statelens
