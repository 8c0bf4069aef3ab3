#include "widgets/manual/manual_window.h"

#include "widgets/manual/manual_pages.h"
#include "widgets/parts/controls.h"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

namespace statelens {
namespace {

/// Qt shows a picture at its own size, so each is scaled to the page beforehand.
void addPictures(QTextDocument& document, const QString& markdown, int width) {
    for (const auto& link : QRegularExpression(R"(\]\((images/[^)]+)\))").globalMatch(markdown)) {
        const QImage picture(":/manual/" + link.captured(1));
        document.addResource(QTextDocument::ImageResource, QUrl(link.captured(1)),
                             picture.scaledToWidth(std::min(width, picture.width()), Qt::SmoothTransformation));
    }
}

/// Qt's Markdown has no room around headings and in tables, and does not wrap code.
void loosen(QTextDocument& document) {
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        if (format.headingLevel() > 0) {
            format.setTopMargin(2 * design::space(Space::Medium));
            format.setBottomMargin(design::space(Space::Medium));
        } else if (format.hasProperty(QTextFormat::BlockCodeFence)) {
            format.setBackground(design::colour(Role::Page));
            format.setNonBreakableLines(false);
        }
        QTextCursor(block).setBlockFormat(format);
    }
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setCellPadding(design::space(Space::Small));
            format.setBorderCollapse(true);
            format.setBorder(1);
            format.setBorderBrush(design::colour(Role::Line));
            table->setFormat(format);
        }
    }
}

} // namespace

ManualWindow::ManualWindow(QWidget* parent)
    : QDialog(parent), pages_(titled(new QListWidget, "Pages of the manual")),
      text_(titled(new QTextBrowser, "The manual")) {
    setWindowTitle("StateLens manual");
    pages_->setObjectName("manualPages");
    pages_->setWordWrap(true);
    pages_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    text_->setObjectName("manualText");
    text_->setOpenLinks(false);
    text_->document()->setDocumentMargin(2 * design::space(Space::Medium));
    for (const ManualHeading& heading : manualHeadings()) {
        if (heading.isPageTitle) {
            (new QListWidgetItem(heading.title, pages_))->setData(Qt::UserRole, heading.link);
        }
    }
    setLayout(rowOf({makeSplitter("manual", Qt::Horizontal, {{pages_, 1}, {text_, 4}})}));
    resize(1060, 660);
    connect(pages_, &QListWidget::currentItemChanged, this,
            [this](const QListWidgetItem* item) { showPage(item->data(Qt::UserRole).toString()); });
    connect(text_, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        if (link.isRelative()) {
            follow(link.toString());
        } else {
            QDesktopServices::openUrl(link);
        }
    });
}

void ManualWindow::follow(const QString& link) {
    show();
    raise();
    const QString file = link.startsWith('#') ? file_ : link.section('#', 0, 0);
    for (int row = 0; row < pages_->count(); ++row) {
        if (pages_->item(row)->data(Qt::UserRole) == file) {
            pages_->setCurrentRow(row);
            scrollTo(link.section('#', 1));
        }
    }
}

void ManualWindow::showPage(const QString& file) {
    file_ = file;
    const QString markdown = manualPage(file);
    text_->setMarkdown(markdown);
    addPictures(*text_->document(), markdown, text_->viewport()->width() - 60);
    loosen(*text_->document());
}

void ManualWindow::scrollTo(const QString& anchor) {
    const QTextDocument* document = text_->document();
    for (QTextBlock block = document->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == anchor) {
            // The scroll bar has its whole range only once the last block has been laid out.
            document->documentLayout()->blockBoundingRect(document->lastBlock());
            text_->verticalScrollBar()->setValue(
                static_cast<int>(document->documentLayout()->blockBoundingRect(block).top()));
            return;
        }
    }
}

} // namespace statelens
