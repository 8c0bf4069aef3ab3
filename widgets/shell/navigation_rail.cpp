#include "widgets/shell/navigation_rail.h"

#include "widgets/pages/pages.h"
#include "widgets/parts/painting.h"

#include <QStyledItemDelegate>

namespace statelens {
namespace {

constexpr int railIconSize = 22;

class RailDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const bool isCurrent = option.state.testFlag(QStyle::State_Selected);
        const Role ink = isCurrent ? Role::OnRail : Role::RailInk;
        const QRect tile = option.rect.adjusted(4, 4, -4, -2);
        if (isCurrent) {
            const bool hasFocus = option.state.testFlag(QStyle::State_HasFocus);
            paintBlock(*painter, tile, design::colour(Role::RailSelected),
                       design::colour(hasFocus ? Role::RailInk : Role::RailSelected));
        }
        const QString name = index.data().toString();
        design::icon(name.toLower(), ink)
            .paint(painter, {tile.center().x() - railIconSize / 2, tile.top() + 7, railIconSize, railIconSize});
        painter->setPen(design::colour(ink));
        painter->setFont(option.font);
        painter->drawText(tile.adjusted(0, 0, 0, -6), Qt::AlignHCenter | Qt::AlignBottom, name);
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {0, railIconSize + option.fontMetrics.height() + 26};
    }
};

} // namespace

NavigationRail::NavigationRail() {
    setObjectName("navigation");
    setAccessibleName("Pages");
    setFont(design::font(TypeSize::Small));
    setItemDelegate(new RailDelegate(this));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    addItems(pageNames());
    setFixedWidth(fontMetrics().horizontalAdvance("Experiments") + 20);
}

} // namespace statelens
