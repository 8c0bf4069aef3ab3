#include "widgets/generations/samples_panel.h"

#include "analysis/what_if.h"
#include "widgets/generations/coherence_by_state.h"
#include "widgets/parts/survey_bar.h"
#include "widgets/states/state_picture.h"

namespace statelens {
namespace {

/// Why the run has no samples to show; empty if it has.
std::string whyNoSamples(const ShownRun& shown, double temperature) {
    if (!shown.abilities().writesText) {
        return methodNamed(shown.run.settings.method).trains() ? "This run has not learned to write the next sentence."
                                                               : "These answers hold no sentences.";
    }
    const std::string obstacle = obstacleTo(Service::Samples, *shown.run.record, temperature);
    return obstacle.empty()
               ? ""
               : concat("There are no samples, since ", obstacle, ". Temperature 0 gives its likeliest sentence.");
}

Sample typedSample(const Transcript& transcript, std::size_t step, const std::string& typed) {
    // A game's commands are learned with their prompt.
    const bool lacksPrompt =
        worldOf(transcript).kindAfter(transcript, step) == SentenceKind::Command && !typed.starts_with('>');
    return judgedSample(transcript, step, (lacksPrompt ? "> " : "") + typed);
}

} // namespace

SamplesPanel::SamplesPanel(Session& session)
    : Panel(session), context_(new ContextView(session, "samplesText")), world_(new StateGridModel(this)),
      truth_(makeLabel({}, "trueSentence")), decoding_(makeCombo("decoding")),
      count_(makeSpinBox("sampleCount", 1, 100, 5)), temperature_(new QDoubleSpinBox),
      seed_(makeSpinBox("sampleSeed", 0, 999'999, 1)), typed_(makeField("typedSentence", "Type a sentence to judge")),
      back_(makeButton("Take back", "takeBack")), columns_(new SampleColumns("samples", true)),
      others_(new OtherSentences(session)), problem_(makeProblemLabel("samplesProblem")) {
    layOut();
    connect(decoding_, &QComboBox::currentIndexChanged, this, &SamplesPanel::sample);
    connect(count_, &QSpinBox::valueChanged, this, &SamplesPanel::sample);
    connect(seed_, &QSpinBox::valueChanged, this, &SamplesPanel::sample);
    connect(temperature_, &QDoubleSpinBox::valueChanged, this, &SamplesPanel::sample);
    connect(typed_, &QLineEdit::returnPressed, this, &SamplesPanel::sample);
    connect(columns_, &SampleColumns::playedOn, this, &SamplesPanel::playOn);
    connect(columns_, &SampleColumns::rivalsWanted, this, [this](std::size_t column, const std::string& sentence) {
        others_->showRivals(subject_.runs.at(column), sentence, true);
    });
    connect(
        others_, &OtherSentences::sentenceOpened, this,
        [this](const std::string& sentence) {
            typed_->setText(qs(sentence));
            sample();
        },
        Qt::QueuedConnection);
    connect(back_, &QPushButton::clicked, this, [this] {
        played_.pop_back();
        sample();
    });
    connect(&inference_, &Requests::failed, this, [this](const QString& message) {
        problem_->setText(message);
        problem_->show();
    });
}

void SamplesPanel::layOut() {
    setChoices(decoding_,
               {{"plain", "Plain", "Each sentence is sampled"},
                {"state-first", "State first", "The model writes its state, and then the sentence"},
                {"reranked", "Reranked", "A second run chooses among 24 samples, given the predicted state"},
                {"checked", "Checked", "The first of 24 samples that the rules accept in the predicted state"}},
               "");
    decoding_->setMinimumContentsLength(8);
    temperature_->setObjectName("temperature");
    temperature_->setRange(0, 10);
    temperature_->setSingleStep(0.1);
    temperature_->setValue(1);
    typed_->setClearButtonEnabled(true);
    truth_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QPushButton* resample = makePrimaryButton("Resample", "resample", Qt::Key_F5);
    connect(resample, &QPushButton::clicked, seed_, &QSpinBox::stepUp);
    QSplitter* above = makeSplitter("samplesAbove", Qt::Horizontal,
                                    {{makeCard(makeHeading("The text so far"), columnOf({context_, truth_}, 0)), 5},
                                     {new StatePicture(session_, *world_, "samplesRooms"), 4}});
    QWidget* below = columnOf({rowOf({typed_, back_, makeLabel("Decoding"), decoding_, makeLabel("Samples"), count_,
                                      makeLabel("Temperature"), temperature_, makeLabel("Seed"), seed_, resample}),
                               problem_, makeSplitter("sampleColumns", Qt::Horizontal, {{columns_, 2}, {others_, 1}})},
                              2);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(makeSplitter("samplesAndContext", Qt::Vertical, {{above, 1}, {below, 2}}), 1);
    layout->addWidget(new CoherenceByState(session_, "coherenceByState"));
    layout->addWidget(new SurveyBar(session_, "surveySamples", "Is it more coherent where its state is right?"));
}

void SamplesPanel::refresh() {
    const Subject before = std::exchange(subject_, session_.selection().subject());
    if (subject_.transcript != before.transcript || subject_.step != before.step) {
        played_.clear();
    }
    if (subject_ != before) {
        sample();
    }
}

Subject SamplesPanel::context() const {
    return {played_.empty() ? subject_.transcript : played_.back(), subject_.step + played_.size(), subject_.runs};
}

const RunEntry* SamplesPanel::reranker() const {
    std::vector<const RunEntry*> runs = session_.selection().usableRuns();
    std::erase_if(runs, [](const RunEntry* run) { return !obstacleToReranking(run->record.value()).empty(); });
    std::stable_partition(runs.begin(), runs.end(), [this](const RunEntry* run) {
        return std::ranges::count(session_.selection().shownRunIds(), run->id) > 0;
    });
    return runs.empty() ? nullptr : runs.front();
}

std::string SamplesPanel::whyNoDecoding(const ShownRun& shown) const {
    const std::string obstacle = obstacleToDecoding(decoding(), shown.run.record.value());
    const bool lacksReranker = obstacle.empty() && decoding() == Decoding::Reranked && reranker() == nullptr;
    return lacksReranker ? "it needs a second run, of both-to-text or state-to-text, and this workspace has none"
                         : obstacle;
}

void SamplesPanel::showContext() {
    constexpr int longestSentence = 240;
    const auto [transcript, step, runs] = context();
    back_->setVisible(!played_.empty());
    context_->substitute(played_.empty() ? std::nullopt
                                         : std::optional(ContextView::Excerpt{transcript, step, subject_.step + 1}));
    world_->setTranscript(transcript, runs.empty() ? goldLayer : runs.front().run.settings.layer, {});
    world_->setStep(step);
    if (const State* gold = world_->goldAt(step)) {
        world_->addEntities(entitiesOf(*gold));
    }
    if (!played_.empty()) {
        truth_->setText("You have played on from the transcript, so there is no true next sentence.");
    } else if (transcript && step + 1 < transcript->steps.size()) {
        const QString next = qs(transcript->steps[step + 1].text).simplified();
        truth_->setText("True next sentence: " + next.left(longestSentence) +
                        (next.size() > longestSentence ? "…" : ""));
    } else {
        truth_->setText("The transcript ends here.");
    }
}

void SamplesPanel::sample() {
    inference_.cancel();
    problem_->hide();
    showContext();
    others_->begin(context());
    sampled_.clear();
    hasRivals_ = false;
    columns_->setCount(subject_.runs.size());
    const SamplingOptions options{static_cast<std::size_t>(count_->value()), temperature_->value(),
                                  static_cast<std::uint64_t>(seed_->value())};
    for (std::size_t index = 0; index < subject_.runs.size(); ++index) {
        const ShownRun& shown = subject_.runs[index];
        (*columns_)[index].begin(shown.title(), shown.series);
        if (const std::string reason = whyNoSamples(shown, options.temperature); !reason.empty()) {
            (*columns_)[index].addRemark(reason);
        } else if (const std::string obstacle = whyNoDecoding(shown); !obstacle.empty()) {
            (*columns_)[index].addRemark(concat("There is no ", nameOf(decoding()), " decoding: ", obstacle, "."));
        } else {
            askRun(index, options, typed_->text().trimmed().toStdString());
        }
    }
    if (subject_.transcript) {
        // Requests are answered in order, so this one comes back after every run's samples.
        inference_.ask([](const Task&) { return true; }, [this](bool) { others_->showUnsampled(sampled_); });
    }
}

void SamplesPanel::askRun(std::size_t index, const SamplingOptions& options, const std::string& typed) {
    std::optional<RunFolder> second;
    if (decoding() == Decoding::Reranked) {
        second = reranker()->folder;
        (*columns_)[index].addRemark("Reranked by " + shortNameOf(*reranker()));
    }
    inference_.ask(
        [options, typed, second, chosen = decoding(), at = context(), run = subject_.runs[index].run,
         models = session_.models()](const Task& task) {
            std::vector<Sample> samples = models->samples(run, *at.transcript, at.step, options, task, chosen, second);
            if (!typed.empty()) {
                samples.insert(samples.begin(), typedSample(*at.transcript, at.step, typed));
            }
            return models->scored(run, *at.transcript, at.step, std::move(samples), 0, task);
        },
        [this, index, hasTyped = !typed.empty()](const std::vector<ScoredSample>& samples) {
            showSamples(index, samples, hasTyped);
        });
}

void SamplesPanel::showSamples(std::size_t index, const std::vector<ScoredSample>& samples, bool hasTyped) {
    SampleColumn& column = (*columns_)[index];
    if (hasTyped) {
        column.addRemark("Yours");
        column.add(samples.front());
        column.addRemark("Sampled");
    }
    const std::span drawn = std::span(samples).subspan(hasTyped ? 1 : 0);
    for (const ScoredSample& scored : drawn) {
        column.add(scored);
        sampled_.push_back(scored.sample);
    }
    if (drawn.empty()) {
        column.addRemark("This run has no sentence for this context.");
        return;
    }
    // The first sample that the judge refuses is the one whose tokens the user is likeliest to ask about.
    const auto isRefused = [](const ScoredSample& scored) {
        return scored.sample.judgement && scored.sample.judgement->verdict != Verdict::Coherent;
    };
    const auto refused = std::ranges::find_if(drawn, isRefused);
    const ScoredSample& examined = hasTyped || refused == drawn.end() ? samples.front() : *refused;
    if (!examined.tokens.empty() && !std::exchange(hasRivals_, true)) {
        others_->showRivals(subject_.runs[index], examined.sample.text, false);
    }
}

void SamplesPanel::playOn(const std::string& sentence) {
    typed_->clear();
    inference_.cancel();
    inference_.ask(
        [sentence, at = context()](const Task&) {
            std::vector<std::string> texts = textsUpTo(*at.transcript, at.step);
            texts.push_back(sentence);
            return std::make_shared<const Transcript>(rewritten(*at.transcript, texts));
        },
        [this](std::shared_ptr<const Transcript> played) {
            played_.push_back(std::move(played));
            sample();
        });
}

} // namespace statelens
