#include "widgets/shell/run_chips.h"

#include "widgets/parts/painting.h"
#include "widgets/shell/picker.h"

namespace statelens {
namespace {

class LetterBadge : public QWidget {
public:
    explicit LetterBadge(const ShownRun& shown) : letter_(qs(shown.letter)), series_(shown.series) {
        setFixedSize(fontMetrics().height() + 4, fontMetrics().height() + 4);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        paintBlock(painter, rect(), design::seriesColour(series_));
        painter.setPen(design::colour(Role::Surface));
        painter.setFont(design::font(TypeSize::Heading));
        painter.drawText(rect(), Qt::AlignCenter, letter_);
    }

private:
    QString letter_;
    std::size_t series_;
};

} // namespace

RunChips::RunChips(Session& session)
    : Panel(session), chips_(new QHBoxLayout), add_(makeLinkButton("Add a run", "addRun")) {
    add_->setIcon(design::icon("add", Role::Accent));
    QHBoxLayout* row = rowOf({add_, nullptr});
    row->insertLayout(0, chips_);
    row->setContentsMargins(0, 0, 0, 0);
    setLayout(row);
    // The names give way, and never the window's width.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(add_, &QPushButton::clicked, this, &RunChips::offerRuns);
}

void RunChips::refresh() {
    const std::vector<ShownRun> runs = session_.selection().shownRuns();
    add_->setEnabled(runs.size() < session_.selection().usableRuns().size());
    decltype(shown_) wanted;
    for (const ShownRun& shown : runs) {
        wanted.emplace_back(shown.run.id, shown.run.name);
    }
    if (std::exchange(shown_, wanted) == wanted) {
        return;
    }
    names_.clear();
    while (const std::unique_ptr<QLayoutItem> item{chips_->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    for (const ShownRun& shown : runs) {
        chips_->addWidget(makeChip(shown, runs.size() == 1));
    }
    shortenNames();
}

QWidget* RunChips::makeChip(const ShownRun& shown, bool isAlone) {
    auto* chip = new QFrame;
    setLook(chip, "chip");
    chip->setToolTip(plainTip(qs(shown.run.name + "\n" + methodNamed(shown.run.settings.method).summary)));
    QLabel* name = makeLabel();
    names_.emplace_back(name, qs(shortNameOf(shown.run)));
    QPushButton* remove = makeIconButton("close", qs("Stop showing " + shown.title()), "hideRun" + qs(shown.letter));
    remove->setEnabled(!isAlone);
    connect(remove, &QPushButton::clicked, this, [this, id = shown.run.id] { setShown(id, false); });
    QHBoxLayout* row = rowOf({new LetterBadge(shown), name, remove});
    row->setContentsMargins(design::space(Space::Medium), 1, design::space(Space::Small), 1);
    chip->setLayout(row);
    return chip;
}

void RunChips::resizeEvent(QResizeEvent* /*event*/) {
    shortenNames();
}

void RunChips::shortenNames() {
    constexpr int roomOfBadgeAndButton = 80;
    for (const auto& [label, whole] : names_) {
        const int room = (width() - add_->sizeHint().width()) / static_cast<int>(names_.size()) - roomOfBadgeAndButton;
        label->setText(fontMetrics().elidedText(whole, Qt::ElideMiddle, std::max(0, room)));
    }
}

void RunChips::offerRuns() {
    auto* picker = new Picker(this, "Add a run", "Type to narrow the runs");
    std::vector<PickerEntry> entries;
    for (const RunEntry* run : session_.selection().usableRuns()) {
        if (std::ranges::count(shown_, run->id, [](const auto& shown) { return shown.first; }) == 0) {
            entries.push_back({run->name, run->settings.method, [this, id = run->id] { setShown(id, true); }});
        }
    }
    picker->setEntries(std::move(entries));
    picker->open();
}

void RunChips::setShown(const std::string& id, bool isShown) {
    std::vector<std::string> ids;
    for (const auto& [other, name] : shown_) {
        if (other != id) {
            ids.push_back(other);
        }
    }
    if (isShown) {
        ids.push_back(id);
    }
    session_.selection().showRuns(ids);
}

} // namespace statelens
