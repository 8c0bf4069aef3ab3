#pragma once

#include <QDialog>
#include <QListWidget>
#include <QTextBrowser>

namespace statelens {

/// The manual beside its list of pages. It does not block the window, so that its steps can be followed.
class ManualWindow : public QDialog {
public:
    explicit ManualWindow(QWidget* parent);

    /// As in ManualHeading. A link without a page is within the one that is shown.
    void follow(const QString& link);

private:
    void showPage(const QString& file);
    void scrollTo(const QString& anchor);

    QListWidget* pages_;
    QTextBrowser* text_;
    QString file_;
};

} // namespace statelens
