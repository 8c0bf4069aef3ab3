#include "widgets/generations/samples_panel.h"

#include "analysis/what_if.h"

namespace statelens {

SamplesPanel::SamplesPanel(Session& session)
    : Panel(session), context_(new ContextView(session, "samplesText")), count_(makeSpinBox("sampleCount", 1, 100, 5)),
      temperature_(new QDoubleSpinBox), seed_(makeSpinBox("sampleSeed", 0, 999'999, 1)), typed_(new QLineEdit),
      back_(makeButton("Take back", "takeBack")), columns_(new SampleColumns("samples", true)),
      unsampled_(new RowsView("unsampled")), problem_(makeProblemLabel("samplesProblem")) {
    temperature_->setObjectName("temperature");
    temperature_->setRange(0, 10);
    temperature_->setSingleStep(0.1);
    temperature_->setValue(1);
    typed_->setObjectName("typedSentence");
    typed_->setPlaceholderText("Type a sentence, and press Enter to have it scored and judged");
    typed_->setClearButtonEnabled(true);
    unsampled_->setPlaceholder("None");
    unsampled_->setTextElideMode(Qt::ElideMiddle);
    QPushButton* resample = makeButton("Resample", "resample", Qt::Key_F5);
    QWidget* below =
        columnOf({rowOf({makeLabel("Samples"), count_, makeLabel("Temperature"), temperature_, makeLabel("Seed"), seed_,
                         resample, nullptr, back_}),
                  typed_, problem_, makeSplitter("sampleColumns", Qt::Horizontal, {{columns_, 5}, {unsampled_, 3}})},
                 3);
    setLayout(rowOf({makeSplitter("samplesContext", Qt::Vertical, {{context_, 1}, {below, 4}})}));

    connect(resample, &QPushButton::clicked, seed_, &QSpinBox::stepUp);
    connect(count_, &QSpinBox::valueChanged, this, &SamplesPanel::sample);
    connect(seed_, &QSpinBox::valueChanged, this, &SamplesPanel::sample);
    connect(temperature_, &QDoubleSpinBox::valueChanged, this, &SamplesPanel::sample);
    connect(typed_, &QLineEdit::returnPressed, this, &SamplesPanel::sample);
    connect(columns_, &SampleColumns::playedOn, this, &SamplesPanel::playOn);
    connect(unsampled_, &RowsView::rowChosen, this,
            [this](int row) { typed_->setText(qs(unsampledSentences_.at(row))); });
    connect(unsampled_, &RowsView::rowOpened, this, &SamplesPanel::sample, Qt::QueuedConnection);
    connect(back_, &QPushButton::clicked, this, [this] {
        played_.pop_back();
        sample();
    });
    connect(&inference_, &Requests::failed, this, [this](const QString& message) {
        problem_->setText(message);
        problem_->show();
    });
}

void SamplesPanel::refresh() {
    const Subject before = std::exchange(subject_, session_.subject());
    if (subject_.transcript != before.transcript || subject_.step != before.step) {
        played_.clear();
    }
    if (subject_ != before) {
        sample();
    }
}

std::pair<std::shared_ptr<const Transcript>, std::size_t> SamplesPanel::context() const {
    return {played_.empty() ? subject_.transcript : played_.back(), subject_.step + played_.size()};
}

void SamplesPanel::sample() {
    inference_.cancel();
    problem_->hide();
    unsampled_->setRows({{"Valid, but not sampled"}});
    back_->setEnabled(!played_.empty());
    context_->substitute(played_.empty() ? nullptr : played_.back());
    columns_->setCount(subject_.runs.size());
    const SamplingOptions options{static_cast<std::size_t>(count_->value()), temperature_->value(),
                                  static_cast<std::uint64_t>(seed_->value())};
    const std::string typed = typed_->text().trimmed().toStdString();
    const auto all = std::make_shared<std::vector<Sample>>(); // only the background thread touches it
    for (std::size_t index = 0; index < subject_.runs.size(); ++index) {
        const ShownRun& shown = subject_.runs[index];
        (*columns_)[index].begin(shown.title(), shown.colour);
        if (!shown.abilities().writesText) {
            (*columns_)[index].addRemark(methodNamed(shown.run.settings.method).trains()
                                             ? "This run has not learned to write the next sentence."
                                             : "These answers hold no sentences.");
            continue;
        }
        if (const std::string obstacle = obstacleTo(Service::Samples, *shown.run.record, options.temperature);
            !obstacle.empty()) {
            (*columns_)[index].addRemark(
                concat("There are no samples, since ", obstacle, ". Temperature 0 gives its likeliest sentence."));
            continue;
        }
        inference_.ask(
            [all, options, typed, at = context(), run = shown.run, models = session_.models()](const Task& task) {
                std::vector<Sample> samples = models->samples(run, *at.first, at.second, options, task);
                all->insert(all->end(), samples.begin(), samples.end());
                if (!typed.empty()) {
                    // A game's commands are learned with their prompt.
                    const bool lacksPrompt =
                        worldOf(*at.first).kindAfter(*at.first, at.second) == SentenceKind::Command &&
                        !typed.starts_with('>');
                    samples.insert(samples.begin(),
                                   judgedSample(*at.first, at.second, (lacksPrompt ? "> " : "") + typed));
                }
                return models->scored(run, *at.first, at.second, std::move(samples), task);
            },
            [this, index, hasTyped = !typed.empty()](const std::vector<ScoredSample>& samples) {
                for (std::size_t place = 0; place < samples.size(); ++place) {
                    if (hasTyped && place < 2) {
                        (*columns_)[index].addRemark(place == 0 ? "Yours" : "Sampled");
                    }
                    (*columns_)[index].add(samples[place]);
                }
                if (samples.size() == (hasTyped ? 1 : 0)) {
                    (*columns_)[index].addRemark("This run has no sentence for this context.");
                }
            });
    }
    if (subject_.transcript) {
        showUnsampled(all);
    }
}

void SamplesPanel::showUnsampled(const std::shared_ptr<std::vector<Sample>>& all) {
    inference_.ask([all, at = context()](const Task&) { return unsampledSentences(*at.first, at.second, *all); },
                   [this](std::vector<std::string> sentences) {
                       Rows rows{{"Valid, but not sampled"}, {}, 0};
                       for (const std::string& sentence : unsampledSentences_ = std::move(sentences)) {
                           rows.rows.push_back({sentence});
                       }
                       unsampled_->setRows(std::move(rows));
                   });
}

void SamplesPanel::playOn(const std::string& sentence) {
    typed_->clear();
    inference_.cancel();
    inference_.ask(
        [sentence, at = context()](const Task&) {
            std::vector<std::string> texts = textsUpTo(*at.first, at.second);
            texts.push_back(sentence);
            return std::make_shared<const Transcript>(rewritten(*at.first, texts));
        },
        [this](std::shared_ptr<const Transcript> played) {
            played_.push_back(std::move(played));
            sample();
        });
}

} // namespace statelens
