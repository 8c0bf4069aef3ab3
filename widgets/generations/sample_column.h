#pragma once

#include "widgets/session/session.h"

#include <QScrollArea>
#include <QTextBrowser>
#include <variant>

namespace statelens {

/// A run's sentences, each with its verdict and reason. Unlikely tokens are shaded, and tell their probability on
/// hover.
class SampleColumn : public QTextBrowser {
    Q_OBJECT

public:
    SampleColumn(const QString& name, bool offersPlayingOn);

    /// Empties the column, and heads it.
    void begin(const std::string& title, std::size_t series);
    void addRemark(const std::string& remark);
    void add(const ScoredSample& scored);

signals:
    void playedOn(const std::string& sentence);
    void rivalsWanted(const std::string& sentence);

protected:
    void changeEvent(QEvent* event) override;

private:
    void writeHeading();
    void write(const std::string& remark);
    void write(const ScoredSample& scored, std::size_t place);

    bool offersPlayingOn_;
    std::string title_;
    std::size_t series_ = 0;
    /// They are kept so that the column can be written again in another theme's colours.
    std::vector<std::variant<std::string, ScoredSample>> entries_;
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
    void rivalsWanted(std::size_t column, const std::string& sentence);

private:
    QString name_;
    bool offersPlayingOn_;
    std::vector<SampleColumn*> columns_;
};

} // namespace statelens
