#include "widgets/design/flat_style.h"

#include "widgets/design/tokens.h"

#include <QPainter>
#include <QStyleOption>

namespace statelens {
namespace {

void paintRounded(QPainter& painter, const QRect& rect, const QPen& edge, const QBrush& fill, double radius) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(edge);
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter.restore();
}

void paintField(QPainter& painter, const QStyleOption& option) {
    const bool isEnabled = option.state.testFlag(QStyle::State_Enabled);
    Role edge = isEnabled ? Role::Control : Role::Line;
    if (option.state.testFlag(QStyle::State_HasFocus)) {
        edge = Role::Accent;
    }
    paintRounded(painter, option.rect, design::colour(edge), design::colour(isEnabled ? Role::Surface : Role::Page),
                 design::space(Space::Corner));
}

void paintArrow(QPainter& painter, const QString& name, const QRect& area) {
    QRect square(0, 0, 12, 12);
    square.moveCenter(area.center());
    design::icon(name, Role::Quiet).paint(&painter, square);
}

void paintTick(QPainter& painter, const QStyleOption& option) {
    const bool isTicked = option.state.testFlag(QStyle::State_On);
    const QColor edge = design::colour(isTicked ? Role::Accent : Role::Control);
    paintRounded(painter, option.rect, edge, isTicked ? edge : design::colour(Role::Surface), 3);
    if (isTicked) {
        design::icon("tick", Role::OnAccent).paint(&painter, option.rect);
    }
}

} // namespace

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
    const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
    if (element == PE_IndicatorCheckBox || element == PE_IndicatorItemViewItemCheck) {
        paintTick(*painter, *option);
    } else if (element == PE_PanelLineEdit && frame != nullptr && frame->lineWidth > 0) {
        paintField(*painter, *option);
    } else if (element != PE_FrameTabBarBase && element != PE_PanelScrollAreaCorner) {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const {
    if (control == CC_ComboBox) {
        paintField(*painter, *option);
        paintArrow(*painter, "down", subControlRect(control, option, SC_ComboBoxArrow, widget));
    } else if (control == CC_SpinBox) {
        paintField(*painter, *option);
        paintArrow(*painter, "up", subControlRect(control, option, SC_SpinBoxUp, widget));
        paintArrow(*painter, "down", subControlRect(control, option, SC_SpinBoxDown, widget));
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                  const QWidget* widget) const {
    QSize wanted = QProxyStyle::sizeFromContents(type, option, size, widget);
    if (type == CT_ItemViewItem) {
        wanted.rheight() += design::space(Space::Medium);
    } else if (type == CT_LineEdit || type == CT_ComboBox || type == CT_SpinBox) {
        wanted.setHeight(option->fontMetrics.height() + design::space(Space::Large));
    }
    return wanted;
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
    return metric == PM_SplitterWidth ? design::space(Space::Medium) : QProxyStyle::pixelMetric(metric, option, widget);
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* data) const {
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_ComboBox_Popup || hint == SH_EtchDisabledText) {
        return 0;
    }
    return QProxyStyle::styleHint(hint, option, widget, data);
}

} // namespace statelens
