#include "widgets/parts/context_view.h"

#include "widgets/parts/controls.h"
#include "worlds/world.h"

#include <set>

namespace statelens {
namespace {

constexpr std::size_t mostSteps = 24;
constexpr std::size_t mostEntities = 150;
constexpr std::size_t mostBytes = 4000;

std::vector<std::string> entitiesIn(std::span<const Step> steps) {
    std::set<std::string> entities;
    for (const Step& step : steps) {
        for (const auto& [layer, state] : step.states) {
            for (std::size_t index = 0; index < (*state).size() && entities.size() < mostEntities; ++index) {
                entities.insert((*state)[index].entity);
            }
        }
    }
    return {entities.begin(), entities.end()};
}

} // namespace

ContextView::ContextView(Session& session, const QString& name) : session_(session) {
    setObjectName(name);
    setAccessibleName("The text so far");
    setOpenLinks(false);
    connect(&session, &Session::selectionChanged, this, &ContextView::refresh);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        session_.selectCell(session_.selection().step, std::string(entities_.at(link.fragment().toULongLong())));
    });
}

void ContextView::substitute(std::shared_ptr<const Transcript> transcript) {
    substitute_ = std::move(transcript);
    refresh();
}

void ContextView::showEvent(QShowEvent* event) {
    QTextBrowser::showEvent(event);
    refresh();
}

void ContextView::refresh() {
    const std::shared_ptr<const Transcript> transcript = substitute_ ? substitute_ : session_.transcript();
    const std::size_t last = substitute_ ? substitute_->steps.size() - 1 : session_.selection().step;
    const decltype(shown_) wanted{transcript, last, session_.selection().entity};
    if (!isVisible() || std::exchange(shown_, wanted) == wanted) {
        return;
    }
    clear();
    if (!transcript) {
        return;
    }
    const std::size_t first = last + 1 - std::min(last + 1, mostSteps);
    entities_ = entitiesIn(std::span(transcript->steps).subspan(first, last + 1 - first));
    // The selected one comes last, to lie over others that the same words mention.
    entities_.push_back(session_.selection().entity);
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (std::size_t step = first; step <= last; ++step) {
        addStep(cursor, *transcript, step, step == last);
    }
    cursor.endEditBlock();
    moveCursor(QTextCursor::End);
}

void ContextView::addStep(QTextCursor& cursor, const Transcript& transcript, std::size_t step, bool isLast) {
    const std::string_view text = std::string_view(transcript.steps[step].text).substr(0, mostBytes);
    const std::size_t nobody = entities_.size();
    std::vector<std::size_t> owners(text.size(), nobody);
    for (std::size_t entity = 0; entity < entities_.size(); ++entity) {
        for (const TextSpan& span : worldOf(transcript).mentions(transcript, step, entities_[entity])) {
            // A whole sentence is marked only for the selected entity, or everything would be underlined.
            if (span.begin + span.length <= text.size() && (span.length < text.size() || entity + 1 == nobody)) {
                std::fill_n(owners.begin() + static_cast<std::ptrdiff_t>(span.begin), span.length, entity);
            }
        }
    }
    QTextCharFormat number;
    number.setFontWeight(QFont::Bold);
    cursor.insertText(QString("%1   ").arg(step), number);
    for (auto begin = owners.begin(); begin != owners.end();) {
        const auto end = std::find_if(begin, owners.end(), [&](std::size_t owner) { return owner != *begin; });
        QTextCharFormat format;
        if (*begin != nobody) {
            format.setAnchor(true);
            format.setAnchorHref(QString("#%1").arg(*begin));
            format.setToolTip(plainTip(qs(entities_[*begin])));
            format.setUnderlineStyle(*begin + 1 == nobody ? QTextCharFormat::SingleUnderline
                                                          : QTextCharFormat::DotLine);
            format.setBackground(*begin + 1 == nobody ? colours::faint(colours::ofSeries(0), 70) : QBrush());
        }
        cursor.insertText(qs(std::string(text.substr(begin - owners.begin(), end - begin))), format);
        begin = end;
    }
    cursor.insertText(QString(text.size() < transcript.steps[step].text.size() ? "…" : "") + (isLast ? "" : "\n"),
                      QTextCharFormat());
}

} // namespace statelens
