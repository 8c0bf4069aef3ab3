#pragma once

#include <qcustomplot.h>

namespace statelens {

/// A figure's title, and each line's name at that line's end, where a reader needs no key to find it. QCustomPlot's own
/// texts do not wrap, which a column's width needs.
class FigureLabels : public QCPLayerable {
public:
    struct Label {
        std::string text;
        QColor colour;
        QPointF end; ///< of its line, in the axes' units
        bool isStruckOut = false;
    };

    /// The plot owns it.
    explicit FigureLabels(QCustomPlot& plot) : QCPLayerable(&plot, "legend") {}

    void set(QString title, const QColor& ink, const QFont& font, std::vector<Label> labels);
    /// Sets the plot's margins for this width. It must be called before drawing.
    void reserveRoom(int width);
    /// The height that the title and the labels need at that width.
    int neededHeight() const;
    /// Where each label is drawn, by its text.
    std::map<std::string, QRectF> places() const;

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(true); }
    void draw(QCPPainter* painter) override;

private:
    static int heightOf(const QString& text, const QFont& font, int width);
    QFont titleFont() const;

    QString title_;
    QColor ink_;
    QFont font_;
    std::vector<Label> labels_;
    int labelWidth_ = 0;
    QRect titleArea_;
};

} // namespace statelens
