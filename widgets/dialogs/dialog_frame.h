#pragma once

#include "widgets/parts/controls.h"

#include <QDialog>
#include <QDialogButtonBox>

namespace statelens {

/// A dialog with a column for its content, an action button named "accept", and Cancel. It deletes itself on closing.
class DialogFrame : public QDialog {
public:
    DialogFrame(QWidget* parent, const QString& title, const QString& action)
        : QDialog(parent), content(new QVBoxLayout), actionButton(makePrimaryButton(action, "accept")),
          buttons(new QDialogButtonBox(QDialogButtonBox::Cancel)) {
        setWindowTitle(title);
        setAttribute(Qt::WA_DeleteOnClose);

        buttons->addButton(actionButton, QDialogButtonBox::AcceptRole);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        auto* column = new QVBoxLayout(this);
        column->addLayout(content, 1);
        column->addWidget(buttons);
    }

    QVBoxLayout* const content;
    QPushButton* const actionButton;
    QDialogButtonBox* const buttons;
};

} // namespace statelens
