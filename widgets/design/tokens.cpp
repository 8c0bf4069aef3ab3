#include "widgets/design/tokens.h"

#include "support/json.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

#include <array>

namespace statelens::design {
namespace {

/// Each in the order of its enum.
constexpr std::array roleKeys{"page",      "surface",  "line",      "control", "ink",          "quiet",  "accent",
                              "onAccent",  "selected", "rail",      "railInk", "railSelected", "onRail", "right",
                              "rightTint", "wrong",    "wrongTint", "note",    "noteTint",     "gold"};
constexpr std::array typeKeys{"title", "figure", "heading", "small"};
constexpr std::array spaceKeys{"small", "medium", "large", "corner"};

QByteArray resourceBytes(const QString& path) {
    QFile file(":/" + path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

const Json& tokens() {
    static const Json all = Json::parse(resourceBytes("design/tokens.json").toStdString());
    return all;
}

struct SchemeColours {
    explicit SchemeColours(const Json& named) {
        for (const char* key : roleKeys) {
            roles.emplace_back(QString::fromStdString(named.at(key)));
        }
        for (const Json& name : named.at("series")) {
            series.emplace_back(QString::fromStdString(name));
        }
    }

    std::vector<QColor> roles;
    std::vector<QColor> series;
};

const SchemeColours& coloursOf(Scheme wanted) {
    static const SchemeColours light(tokens().at("light"));
    static const SchemeColours dark(tokens().at("dark"));
    return wanted == Scheme::Dark ? dark : light;
}

/// It takes its colour when it is drawn, so that no icon has to be set again for another theme.
class ThemedIcon : public QIconEngine {
public:
    ThemedIcon(QByteArray drawing, Role role) : drawing_(std::move(drawing)), role_(role) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QColor ink = colour(mode == QIcon::Disabled ? Role::Control : role_);
        QSvgRenderer(QByteArray(drawing_).replace("currentColor", ink.name().toLatin1())).render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

    QIconEngine* clone() const override { return new ThemedIcon(drawing_, role_); }

private:
    QByteArray drawing_;
    Role role_;
};

} // namespace

Scheme scheme() {
    return QApplication::palette().color(QPalette::Base).lightness() < 128 ? Scheme::Dark : Scheme::Light;
}

QColor colour(Role role, Scheme wanted) {
    return coloursOf(wanted).roles.at(static_cast<std::size_t>(role));
}

QColor seriesColour(std::size_t index, Scheme wanted) {
    const std::vector<QColor>& series = coloursOf(wanted).series;
    return series.at(index % series.size());
}

QColor faint(QColor solid, int alpha) {
    solid.setAlpha(alpha);
    return solid;
}

QFont font(TypeSize size) {
    const double scale = tokens().at("type").at(typeKeys.at(static_cast<std::size_t>(size)));
    QFont scaled = QApplication::font();
    scaled.setPointSizeF(QFontInfo(scaled).pointSizeF() * scale);
    scaled.setBold(size != TypeSize::Small);
    return scaled;
}

int space(Space size) {
    return tokens().at("space").at(spaceKeys.at(static_cast<std::size_t>(size)));
}

QString filledIn(const QString& file) {
    QString text = resourceBytes("design/" + file);
    const auto fill = [&](const QString& key, const QString& value) { text.replace("${" + key + "}", value); };
    for (std::size_t index = 0; index < roleKeys.size(); ++index) {
        fill(roleKeys.at(index), colour(static_cast<Role>(index)).name());
    }
    for (std::size_t index = 0; index < spaceKeys.size(); ++index) {
        fill(spaceKeys.at(index), QString("%1px").arg(space(static_cast<Space>(index))));
    }
    fill("firstSeries", seriesColour(0).name());
    return text;
}

QIcon icon(const QString& name, Role role) {
    return QIcon(new ThemedIcon(resourceBytes("icons/" + name + ".svg"), role));
}

} // namespace statelens::design
