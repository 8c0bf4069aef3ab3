#include "driver/window_driver.h"
#include "example/example.h"
#include "widgets/parts/controls.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

/// By the Web Content Accessibility Guidelines 2.1.
double contrastOf(const QColor& one, const QColor& other) {
    const auto luminance = [](const QColor& colour) {
        const auto linear = [](double part) {
            return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
        };
        return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) + 0.0722 * linear(colour.blueF());
    };
    const double ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
    return std::max(ratio, 1 / ratio);
}

bool hasName(const QWidget& widget) {
    const auto* button = qobject_cast<const QAbstractButton*>(&widget);
    const auto isItsLabel = [&](const QLabel* label) { return label->buddy() == &widget; };
    return !widget.accessibleName().isEmpty() || (button != nullptr && !button->text().isEmpty()) ||
           std::ranges::any_of(widget.parentWidget()->findChildren<QLabel*>(), isItsLabel);
}

/// The controls in view that lack a name, or that Tab does not reach.
QStringList faultyControls(const QWidget& window) {
    QStringList faults;
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
        const bool isControl = widget->inherits("QAbstractButton") || widget->inherits("QComboBox") ||
                               widget->inherits("QLineEdit") || widget->inherits("QAbstractSpinBox") ||
                               widget->inherits("QAbstractScrollArea");
        const QWidget* parent = widget->parentWidget();
        const bool isPartOfAnother = parent->inherits("QComboBox") || parent->inherits("QAbstractSpinBox") ||
                                     parent->inherits("QLineEdit") || parent->inherits("QAbstractItemView") ||
                                     parent->inherits("QTabBar") || widget->inherits("QScrollArea");
        if (isControl && !isPartOfAnother && widget->isVisible() &&
            (!hasName(*widget) || (widget->focusPolicy() & Qt::TabFocus) == 0)) {
            faults.append(widget->metaObject()->className() + (" " + widget->objectName()));
        }
    }
    return faults;
}

/// Shows each tab under `root` in turn, and each of theirs.
void visitTabs(QWidget& root, const std::function<void()>& look) {
    QCoreApplication::processEvents();
    look();
    for (QTabWidget* tabs : root.findChildren<QTabWidget*>()) {
        for (int index = 1; tabs->isVisible() && index < tabs->count(); ++index) {
            tabs->setCurrentIndex(index);
            visitTabs(*tabs->currentWidget(), look);
        }
        tabs->setCurrentIndex(0);
    }
}

} // namespace

class DesignTest : public QObject {
    Q_OBJECT

private slots:
    void textHasItsContrastInBothThemes() {
        using enum Role;
        QCOMPARE(contrastOf(Qt::black, Qt::white), 21.0);
        std::vector<std::pair<Role, Role>> pairs{{OnAccent, Accent}, {RailInk, Rail},  {OnRail, RailSelected},
                                                 {Wrong, WrongTint}, {Ink, WrongTint}, {Ink, RightTint},
                                                 {Ink, NoteTint},    {Ink, Gold}};
        for (const Role ground : {Role::Page, Surface, Selected}) {
            for (const Role text : {Ink, Quiet, Accent, Right, Wrong}) {
                pairs.emplace_back(text, ground);
            }
        }
        for (const Scheme scheme : {Scheme::Light, Scheme::Dark}) {
            for (const auto& [text, ground] : pairs) {
                const QColor ink = design::colour(text, scheme);
                QVERIFY2(contrastOf(ink, design::colour(ground, scheme)) >= 4.5, qPrintable(ink.name()));
            }
            for (std::size_t series = 0; series < 7; ++series) {
                QVERIFY(contrastOf(design::seriesColour(series, scheme), design::colour(Surface, scheme)) >= 4.5);
            }
            QVERIFY(contrastOf(design::colour(Role::Control, scheme), design::colour(Surface, scheme)) >= 3);
        }
    }

    void everyPageFitsASmallScreenAndEveryControlIsNamedAndReachable() {
        const ScratchFolder folder;
        unpackExample(Workspace(folder / "example"), {});
        for (const char* workspace : {"empty", "example"}) {
            WindowDriver driver(folder / workspace);
            QTRY_VERIFY_WITH_TIMEOUT(driver.session().selection().corpusId().empty() || driver.rows("transcripts") > 0,
                                     patience);
            QStringList faults;
            for (int page = 0; page < driver.rows("navigation"); ++page) {
                driver.goTo(static_cast<Page>(page));
                visitTabs(driver.window, [&] {
                    faults += faultyControls(driver.window);
                    if (const QSize least = driver.window.minimumSizeHint();
                        least.width() > 1366 || least.height() > 700) {
                        faults.append(
                            QString("page %1 needs %2 by %3").arg(page).arg(least.width()).arg(least.height()));
                    }
                });
            }
            faults.removeDuplicates();
            QCOMPARE(faults.join(", "), "");
        }
    }

    void enterDoesNotConfirmDeleting() {
        QTimer::singleShot(50, [] { QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Return); });
        QVERIFY(!confirm(nullptr, "Delete it?", "Delete"));
    }
};

QTEST_MAIN(DesignTest)
#include "design_test.moc"
