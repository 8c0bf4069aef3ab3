#include "widgets/compare/fact_dialog.h"

#include "widgets/dialogs/dialog_frame.h"
#include "widgets/session/requests.h"

#include <QCompleter>

#include <set>

namespace statelens {
namespace {

/// The corpus's entities, attributes and values.
std::array<QStringList, 3> vocabularyOf(const Corpus& corpus, const Task& task) {
    constexpr std::size_t mostWords = 5000;
    std::array<std::set<std::string>, 3> words;
    const auto note = [&](std::size_t part, const std::string& word) {
        if (words.at(part).size() < mostWords) {
            words.at(part).insert(word);
        }
    };
    for (const Transcript& transcript : corpus.transcripts) {
        throwIfStopped(task.stop);
        for (const Step& step : transcript.steps) {
            for (const auto& [layer, state] : step.states) {
                for (const Fact& fact : *state) {
                    note(0, fact.entity);
                    note(1, fact.attribute);
                    note(2, fact.value);
                }
            }
        }
    }
    std::array<QStringList, 3> lists;
    for (std::size_t part = 0; part < lists.size(); ++part) {
        std::ranges::transform(words.at(part), std::back_inserter(lists.at(part)), qs);
    }
    return lists;
}

class FactDialog : public DialogFrame {
public:
    FactDialog(QWidget* parent, std::shared_ptr<const Corpus> corpus, const std::string& entity)
        : DialogFrame(parent, "Add a fact", "Add"), fields_{makeField("factEntity", "Entity"),
                                                            makeField("factAttribute", "Attribute"),
                                                            makeField("factValue", "Value")} {
        content->addLayout(rowOf({fields_[0], fields_[1], fields_[2]}));
        fields_[0]->setText(qs(entity));
        actionButton->setEnabled(false);
        for (const QLineEdit* field : fields_) {
            connect(field, &QLineEdit::textChanged, this, [this] {
                const Fact typed = fact();
                actionButton->setEnabled(!typed.entity.empty() && !typed.attribute.empty() && !typed.value.empty());
            });
        }
        learning_.ask([corpus = std::move(corpus)](const Task& task) { return vocabularyOf(*corpus, task); },
                      [this](const std::array<QStringList, 3>& lists) {
                          for (std::size_t part = 0; part < fields_.size(); ++part) {
                              auto* completer = new QCompleter(lists.at(part), this);
                              completer->setCaseSensitivity(Qt::CaseInsensitive);
                              completer->setFilterMode(Qt::MatchContains);
                              fields_.at(part)->setCompleter(completer);
                          }
                      });
        setMinimumWidth(560);
    }

    Fact fact() const {
        const auto typed = [&](std::size_t part) { return fields_.at(part)->text().simplified().toStdString(); };
        return {typed(0), typed(1), typed(2)};
    }

private:
    std::array<QLineEdit*, 3> fields_;
    Requests learning_;
};

} // namespace

void askForFact(QWidget* parent, std::shared_ptr<const Corpus> corpus, const std::string& entity,
                const std::function<void(const Fact&)>& take) {
    auto* dialog = new FactDialog(parent, std::move(corpus), entity);
    QObject::connect(dialog, &QDialog::accepted, parent, [dialog, take] { take(dialog->fact()); });
    dialog->open();
}

} // namespace statelens
