#pragma once

#include "widgets/session/session.h"

#include <QTextBrowser>

namespace statelens {

/// The text up to a step, with entities' mentions as links and the selected entity's highlighted.
class ContextView : public QTextBrowser {
public:
    ContextView(Session& session, const QString& name);

    /// Steps 0 to `last` of a transcript. Those from `firstPlayed` on were made up by the user, and say so.
    struct Excerpt {
        std::shared_ptr<const Transcript> transcript;
        std::size_t last = 0;
        std::size_t firstPlayed = SIZE_MAX;

        bool operator==(const Excerpt&) const = default;
    };

    /// Shows this in place of the selected context. Nothing goes back to that.
    void substitute(std::optional<Excerpt> excerpt);
    /// Highlights only what a splice swaps, which in a world that lists its states is the entity's opening phrase.
    void markSwappedWords() { marksSwappedWords_ = true; }

    QSize sizeHint() const override { return {400, 110}; }

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void refresh();
    void addStep(QTextCursor& cursor, const Excerpt& excerpt, std::size_t step);
    /// For each byte of the text, the place in entities_ of the one that it mentions, or else their number.
    std::vector<std::size_t> ownersOf(const Transcript& transcript, std::size_t step, std::size_t bytes) const;

    Session& session_;
    std::optional<Excerpt> substitute_;
    bool marksSwappedWords_ = false;
    std::optional<std::pair<Excerpt, std::string>> shown_; ///< with the selected entity
    std::vector<std::string> entities_;
};

} // namespace statelens
