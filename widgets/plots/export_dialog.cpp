#include "widgets/plots/export_dialog.h"

#include "widgets/dialogs/dialog_frame.h"
#include "widgets/parts/warnings_view.h"
#include "widgets/plots/figure_export.h"

#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QMessageBox>

namespace statelens {
namespace {

struct UsualFormat {
    const char* name;
    FigureFormat format;
};

constexpr int printPixelsPerInch = 576;
constexpr std::array usualFormats{UsualFormat{"One column of ACL (7.7 cm)", {3.03, 2.3, 7.5}},
                                  UsualFormat{"One column of ICML or AAAI (3.25 in)", {3.25, 2.4, 7.5}},
                                  UsualFormat{"A page of NeurIPS or ICLR (5.5 in)", {5.5, 3.1, 9}},
                                  UsualFormat{"Both columns of ACL (16 cm)", {6.3, 3.2, 9}},
                                  UsualFormat{"A slide", {10, 5.6, 16.5}}};

QDoubleSpinBox* makeLength(const QString& name, double least, double most, double step, const QString& unit) {
    auto* box = new QDoubleSpinBox;
    box->setObjectName(name);
    box->setRange(least, most);
    box->setSingleStep(step);
    box->setSuffix(unit);
    return box;
}

class FigureExportDialog : public DialogFrame {
public:
    FigureExportDialog(QWidget* parent, ExportedFigure figure)
        : DialogFrame(parent, "Export the figure", "Save as…"), figure_(std::move(figure)) {
        layOut();
        connect(usual_, &QComboBox::currentIndexChanged, this, &FigureExportDialog::takeUsualFormat);
        connect(title_, &QLineEdit::textChanged, this, &FigureExportDialog::preview);
        for (const QDoubleSpinBox* box : {width_, height_, type_}) {
            connect(box, &QDoubleSpinBox::valueChanged, this, &FigureExportDialog::preview);
        }
        takeUsualFormat();
    }

    QString extension() const { return qs(chosenId(kind_)); }

    std::string title() const { return title_->text().trimmed().toStdString(); }

    FigureFormat format() const { return {width_->value(), height_->value(), type_->value(), printPixelsPerInch}; }

private:
    void layOut() {
        title_->setText(qs(figure_.title));
        for (const UsualFormat& usual : usualFormats) {
            usual_->addItem(usual.name);
        }
        usual_->setMinimumContentsLength(30);
        setChoices(kind_, {{".pdf", "PDF"}, {".svg", "SVG"}, {".png", "PNG"}}, "");
        auto* form = new QFormLayout;
        addRows(*form, {{"Title", title_},
                        {"Size", usual_},
                        {"Width", width_},
                        {"Height", height_},
                        {"Type", type_},
                        {"File", kind_}});
        height_->setEnabled(!figure_.hasOwnHeight);
        form->addRow(size_);
        auto* warnings = new WarningsView("exportWarnings", 2);
        form->addRow(warnings);
        picture_->setFixedSize(600, 440);
        picture_->setAlignment(Qt::AlignCenter);
        QHBoxLayout* row = rowOf({picture_});
        row->insertLayout(0, form, 1);
        content->addLayout(row);
        warnings->display(figure_.warnings);
    }

    void takeUsualFormat() {
        const FigureFormat& usual = usualFormats.at(usual_->currentIndex()).format;
        width_->setValue(usual.width);
        height_->setValue(usual.height);
        type_->setValue(usual.typePoints);
    }

    void preview() {
        FigureFormat onScreen = format();
        onScreen.pixelsPerInch = 192;
        const QImage drawn = QImage::fromData(QByteArray::fromStdString(figure_.render(title(), onScreen, ".png")));
        QPixmap fitted = QPixmap::fromImage(
            drawn.scaled(picture_->size() * devicePixelRatio(), Qt::KeepAspectRatio, Qt::SmoothTransformation));
        fitted.setDevicePixelRatio(devicePixelRatio());
        picture_->setPixmap(fitted);
        const double height = static_cast<double>(drawn.height()) / onScreen.pixelsPerInch;
        const bool isHigher = figure_.hasOwnHeight || height > onScreen.height + 0.02;
        size_->setText(isHigher ? qs(concat("It is ", formatFixed(height, 2), " in high, so that its labels fit."))
                                : "Include it without scaling, and its type keeps this size.");
    }

    ExportedFigure figure_;
    QLineEdit* title_ = makeField("exportTitle", "None, for a figure with a caption");
    QComboBox* usual_ = makeCombo("exportSize");
    QDoubleSpinBox* width_ = makeLength("exportWidth", 2, 20, 0.25, " in");
    QDoubleSpinBox* height_ = makeLength("exportHeight", 1.5, 20, 0.25, " in");
    QDoubleSpinBox* type_ = makeLength("exportType", 6, 30, 0.75, " pt");
    QComboBox* kind_ = makeCombo("exportKind");
    QLabel* size_ = makeHint({}, "exportedSize");
    QLabel* picture_ = makeLabel({}, "exportPreview");
};

} // namespace

void showFigureExport(QWidget* parent, const ExportedFigure& figure,
                      std::function<void(const std::string& file, const std::string& bytes)> save) {
    auto* dialog = new FigureExportDialog(parent, figure);
    QObject::connect(dialog, &QDialog::accepted, parent, [parent, dialog, figure, save = std::move(save)] {
        askWhereToSave(
            parent, "figure" + dialog->extension(), "Figures (*.pdf *.svg *.png)",
            [parent, figure, save, title = dialog->title(), format = dialog->format()](const std::string& file) {
                try {
                    save(file, figure.render(title, format, std::filesystem::path(file).extension()));
                } catch (const Error& failure) {
                    QMessageBox box(QMessageBox::Warning, "StateLens", failure.what(), QMessageBox::Ok, parent);
                    box.setTextFormat(Qt::PlainText);
                    box.exec();
                }
            });
    });
    dialog->open();
}

} // namespace statelens
