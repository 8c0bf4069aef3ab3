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

QTextCharFormat quietText() {
    QTextCharFormat format;
    format.setForeground(design::colour(Role::Quiet));
    return format;
}

} // namespace

ContextView::ContextView(Session& session, const QString& name) : session_(session) {
    setObjectName(name);
    setAccessibleName("The text so far");
    setOpenLinks(false);
    connect(&session.selection(), &SelectionModel::changed, this, &ContextView::refresh);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        session_.selection().selectCell(session_.selection().step(),
                                        std::string(entities_.at(link.fragment().toULongLong())));
    });
}

void ContextView::substitute(std::optional<Excerpt> excerpt) {
    substitute_ = std::move(excerpt);
    refresh();
}

void ContextView::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (isThemeChange(*event)) {
        shown_.reset();
        refresh();
    }
}

void ContextView::showEvent(QShowEvent* event) {
    QTextBrowser::showEvent(event);
    refresh();
}

void ContextView::refresh() {
    const SelectionModel& selection = session_.selection();
    const Excerpt excerpt = substitute_.value_or(Excerpt{selection.transcript(), selection.step()});
    const std::pair wanted(excerpt, selection.entity());
    if (!isVisible() || std::exchange(shown_, wanted) == wanted) {
        return;
    }
    clear();
    if (!excerpt.transcript) {
        return;
    }
    const std::size_t end = excerpt.last + 1;
    const std::size_t first = end - std::min(end, mostSteps);
    entities_ = entitiesIn(std::span(excerpt.transcript->steps).subspan(first, end - first));
    // The selected one comes last, to lie over others that the same words mention.
    entities_.push_back(selection.entity());
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    if (first > 0) {
        cursor.insertText(QString("Steps 0 to %1 are not shown.\n").arg(first - 1), quietText());
    }
    for (std::size_t step = first; step < end; ++step) {
        addStep(cursor, excerpt, step);
    }
    cursor.endEditBlock();
    moveCursor(marksSwappedWords_ ? QTextCursor::Start : QTextCursor::End);
}

std::vector<std::size_t> ContextView::ownersOf(const Transcript& transcript, std::size_t step,
                                               std::size_t bytes) const {
    const World& world = worldOf(transcript);
    const std::size_t nobody = entities_.size();
    std::vector<std::size_t> owners(bytes, nobody);
    if (marksSwappedWords_ && step > 0 && !world.stateCandidates().empty()) {
        return owners;
    }
    for (std::size_t entity = 0; entity < entities_.size(); ++entity) {
        for (const TextSpan& span : world.mentions(transcript, step, entities_[entity])) {
            // A whole sentence is marked only for the selected entity, or everything would be underlined.
            if (span.begin + span.length <= bytes && (span.length < bytes || entity + 1 == nobody)) {
                std::fill_n(owners.begin() + static_cast<std::ptrdiff_t>(span.begin), span.length, entity);
            }
        }
    }
    return owners;
}

void ContextView::addStep(QTextCursor& cursor, const Excerpt& excerpt, std::size_t step) {
    const std::string& whole = excerpt.transcript->steps[step].text;
    const std::string_view text = std::string_view(whole).substr(0, mostBytes);
    const std::vector<std::size_t> owners = ownersOf(*excerpt.transcript, step, text.size());
    const bool isPlayed = step >= excerpt.firstPlayed;
    QTextBlockFormat block;
    block.setBottomMargin(design::space(Space::Small));
    cursor.setBlockFormat(block);
    cursor.insertText(QString(isPlayed ? "%1 (played)   " : "%1   ").arg(step), quietText());
    for (auto begin = owners.begin(); begin != owners.end();) {
        const auto end = std::find_if(begin, owners.end(), [&](std::size_t owner) { return owner != *begin; });
        QTextCharFormat format;
        format.setFontItalic(isPlayed);
        if (*begin < entities_.size()) {
            const bool isSelected = *begin + 1 == entities_.size();
            format.setAnchor(true);
            format.setAnchorHref(QString("#%1").arg(*begin));
            format.setToolTip(plainTip(qs(entities_[*begin])));
            format.setUnderlineStyle(isSelected ? QTextCharFormat::SingleUnderline : QTextCharFormat::DotLine);
            format.setBackground(isSelected ? design::colour(Role::NoteTint) : QBrush());
        }
        cursor.insertText(qs(std::string(text.substr(begin - owners.begin(), end - begin))), format);
        begin = end;
    }
    cursor.insertText(QString(text.size() < whole.size() ? "…" : "") + (step == excerpt.last ? "" : "\n"),
                      QTextCharFormat());
}

} // namespace statelens
