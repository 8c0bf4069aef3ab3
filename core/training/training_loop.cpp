#include "training/training_loop.h"

#include "models/linear_probe.h"
#include "training/imputation.h"
#include "training/run_history.h"

#include <cmath>

namespace statelens {
namespace {

constexpr int checkpointVersion = 1;
constexpr std::size_t mostKeptDevExamples = 5000;

LearnerOptions learnerOptions(const TrainingSettings& settings, const TrainingBatches& batches) {
    return {.terms = batches.lossTerms(),
            .freezeEncoder = methodNamed(settings.method).freezesEncoder,
            .encodingCacheBytes = static_cast<std::uint64_t>(settings.encodingCacheMb) * 1'000'000,
            .dropout = settings.dropout < 0 ? std::nullopt : std::optional(settings.dropout),
            .weightDecay = settings.weightDecay,
            .clipNorm = settings.clipNorm,
            .pieces = static_cast<std::size_t>(settings.accumulation)};
}

void add(std::vector<TermLoss>& sums, const std::vector<TermLoss>& losses, std::int64_t step) {
    sums.resize(losses.size());
    for (std::size_t term = 0; term < losses.size(); ++term) {
        if (!std::isfinite(losses[term].sum)) {
            throw Error(concat("the loss stopped being a finite number by step ", step, "; try a lower learning rate"));
        }
        sums[term].sum += losses[term].sum;
        sums[term].tokens += losses[term].tokens;
    }
}

std::string inWords(const std::map<std::string, double>& losses) {
    std::vector<std::string> parts;
    parts.reserve(losses.size());
    for (const auto& [name, loss] : losses) {
        parts.push_back(name + " " + formatFixed(loss, 3));
    }
    return join(parts, ", ");
}

} // namespace

std::unique_ptr<Trainee> makeTrainee(const TrainingSettings& settings, const TrainingBatches& batches, Model& model) {
    if (const auto& questions = batches.questions()) {
        return std::make_unique<LinearProbe>(model, settings.probeLayer, questions->candidateSets(),
                                             learnerOptions(settings, batches));
    }
    return std::make_unique<Learner>(model, learnerOptions(settings, batches));
}

TrainingLoop::TrainingLoop(const TrainingSettings& settings, const TrainingData& data, LanguageModel& language,
                           RunFolder run, ScorerSource scorer)
    : settings_(settings), data_(data), language_(language), run_(std::move(run)),
      batches_(settings, data, language.codec),
      schedule_(settings, std::ssize(data.train.items), batches_.stepsPerEpoch()),
      learner_(makeTrainee(settings, batches_, language.model)), scorer_(std::move(scorer)) {}

std::string TrainingLoop::run(const std::vector<std::string>& notices, const Task& task) {
    const std::vector<std::string> setbacks = resume();
    appendEvent(run_.events(), {.kind = RunEvent::Kind::Start, .step = step(), .totalSteps = schedule_.totalSteps});
    Task logged = task;
    logged.onNotice = [&](const std::string& message) {
        appendEvent(run_.events(), {.kind = RunEvent::Kind::Notice, .step = step(), .message = message});
        task.notice(message);
    };
    std::ranges::for_each(notices, logged.onNotice);
    std::ranges::for_each(setbacks, logged.onNotice);
    if (step() > 0) {
        logged.notice(concat("Resumed at step ", step(), "."));
    }
    firstStep_ = step();
    started_ = checkpointed_ = Clock::now();
    try {
        return trainToEnd(logged);
    } catch (const Cancelled&) {
        collectLosses();
        if (!position_.bestLoss) {
            saveModel();
        }
        saveCheckpoint();
        throw;
    }
}

std::string TrainingLoop::trainToEnd(const Task& task) {
    while (true) {
        const bool isLast = step() == schedule_.totalSteps;
        if (position_.measuredStep < step() && (isLast || step() % schedule_.evalEvery == 0)) {
            measureDev(task);
        }
        if (isLast) {
            return concat("Trained for all ", step(), " steps.");
        }
        if (schedule_.patience > 0 && position_.measuresSinceBest >= schedule_.patience) {
            return concat("Stopped early at step ", step(), ": the dev loss has not improved since step ", savedStep(),
                          ".");
        }
        if (Clock::now() - checkpointed_ >= std::chrono::seconds(settings_.checkpointSeconds)) {
            collectLosses();
            saveCheckpoint();
        }
        if (const std::int64_t round = 1 + step() / schedule_.roundSteps;
            methodNamed(settings_.method).imputesStates && round != round_) {
            startRound(round, task);
        }
        const std::string timeLeft = step() > firstStep_ ? ", " + formatDuration(secondsLeft()) + " left" : "";
        task.advance({"Training", step(), schedule_.totalSteps, latestLosses_.empty() ? "" : latestLosses_ + timeLeft});
        takeStep(task);
    }
}

void TrainingLoop::startRound(std::int64_t round, const Task& task) {
    // A resumed run takes up the round's stored states, since the weights that drew them are gone.
    const std::filesystem::path file = run_.round(round);
    if (!std::filesystem::exists(file) && !std::ranges::all_of(data_.train.items, &TrainingItem::annotated)) {
        const Clock::time_point lastStepEnded = Clock::now();
        const LanguageModel scorer = scorer_(task);
        const Clock::time_point imputationBegan = Clock::now();
        const ImputationRound imputed = imputeStates(data_, language_, scorer, settings_.candidates,
                                                     Random(settings_.seed).fork("imputation").fork(round), task);
        writeRound(file, imputed);
        lastImputation_ = Clock::now() - imputationBegan;
        outsideSteps_ += Clock::now() - lastStepEnded;
        task.notice(concat("Round ", round, " imputed ", imputed.states.size(), " states",
                           imputed.measured == 0 ? "."
                                                 : concat(": fact F1 ", formatPercent(imputed.factF1), " and ",
                                                          formatPercent(imputed.exactShare), " exact, against ",
                                                          imputed.measured, " withheld ones.")));
    }
    std::vector<TokenIds> labels;
    for (ImputedState& state : std::filesystem::exists(file) ? readRound(file).states : std::vector<ImputedState>()) {
        labels.push_back(std::move(state.labels));
    }
    batches_.setImputed(std::move(labels));
    round_ = round;
}

void TrainingLoop::takeStep(const Task& task) {
    const double rate = schedule_.learningRate(step());
    const auto [batch, rejected] = nextBatch(task);
    learner_->step(batch, rate, Random(settings_.seed).fork("dropout").fork(step()), task);
    add(position_.unlogged, rejected, step());
    ++position_.step;
    if (step() == 1 || step() % settings_.logEvery == 0 || step() == schedule_.totalSteps) {
        collectLosses();
        const auto means = meansOf(std::exchange(position_.unlogged, {}));
        latestLosses_ = inWords(means);
        appendEvent(run_.events(), {.kind = RunEvent::Kind::Train,
                                    .step = step(),
                                    .losses = means,
                                    .learningRate = rate,
                                    .secondsLeft = secondsLeft()});
    }
}

std::pair<std::vector<TrainingExample>, std::vector<TermLoss>> TrainingLoop::nextBatch(const Task& task) {
    std::vector<TermLoss> rejected(batches_.termNames().size());
    const std::optional<std::size_t> term = batches_.judgedTerm();
    if (!term || settings_.judgedSamples == 0) {
        return {batches_.batch(step()), rejected};
    }
    std::vector<ShownContext> contexts;
    std::vector<TrainingExample> batch = batches_.batch(step(), &contexts);
    const auto samples = drawJudgedSamples(language_, *data_.world, batch, contexts, settings_.judgedSamples,
                                           Random(settings_.seed).fork("judged samples").fork(step()), task);
    for (std::size_t index = 0; index < batch.size(); ++index) {
        std::ranges::move(targetsFrom(samples[index], *term), std::back_inserter(batch[index].targets));
    }
    rejected[*term] = incoherenceOf(samples);
    return {batch, rejected};
}

void TrainingLoop::collectLosses() {
    std::vector<TermLoss> losses = learner_->takeLosses();
    // How likely the model finds its own samples says nothing, so this term counts the rejected ones instead.
    if (const std::optional<std::size_t> term = batches_.judgedTerm()) {
        losses[*term] = {};
    }
    add(position_.unlogged, losses, step());
}

std::vector<TermLoss> TrainingLoop::devLosses(std::span<const TrainingExample> examples, std::size_t first,
                                              const Task& task) {
    constexpr std::size_t samplesOfContext = 5;
    std::vector<TermLoss> losses = learner_->measure(examples, task.stop);
    if (const std::optional<std::size_t> term = batches_.judgedTerm()) {
        losses[*term] = incoherenceOf(drawJudgedSamples(language_, *data_.world, examples,
                                                        batches_.devContexts(first, examples.size()), samplesOfContext,
                                                        Random(0).fork("dev samples").fork(first), task));
    }
    return losses;
}

void TrainingLoop::measureDev(const Task& task) {
    const auto batchSize = static_cast<std::size_t>(std::max<std::int64_t>(settings_.batchSize, 16));
    std::vector<TermLoss> sums;
    const std::size_t examples = data_.dev.items.size();
    for (std::size_t first = 0; first < examples; first += batchSize) {
        task.advance({"Training", step(), schedule_.totalSteps, concat("dev loss, ", first, " of ", examples)});
        // The examples of a long transcript are far larger than its text, so only the first batches are kept.
        if (const std::size_t batch = first / batchSize; batch < devBatches_.size()) {
            add(sums, devLosses(devBatches_[batch], first, task), step());
        } else {
            std::vector<TrainingExample> made = batches_.devExamples(first, batchSize);
            add(sums, devLosses(made, first, task), step());
            if (first < mostKeptDevExamples) {
                devBatches_.push_back(std::move(made));
            }
        }
    }
    const auto means = meansOf(sums);
    appendEvent(run_.events(), {.kind = RunEvent::Kind::Dev, .step = step(), .losses = means});
    position_.measuredStep = step();
    ++position_.measuresSinceBest;
    if (const double loss = selectionLoss(means); !position_.bestLoss || loss < *position_.bestLoss || means.empty()) {
        position_.bestLoss = loss;
        position_.measuresSinceBest = 0;
        saveModel();
    }
}

std::map<std::string, double> TrainingLoop::meansOf(const std::vector<TermLoss>& losses) const {
    std::map<std::string, double> means;
    for (std::size_t term = 0; term < losses.size(); ++term) {
        if (losses[term].tokens > 0) {
            means[batches_.termNames()[term]] = losses[term].mean();
        }
    }
    return means;
}

double TrainingLoop::selectionLoss(const std::map<std::string, double>& means) const {
    if (const auto chosen = means.find(settings_.selectBy == "coherence" ? incoherenceTerm : settings_.selectBy);
        chosen != means.end()) {
        return chosen->second;
    }
    double total = 0;
    for (std::size_t term = 0; term < batches_.termNames().size(); ++term) {
        if (const auto mean = means.find(batches_.termNames()[term]); mean != means.end()) {
            total += batches_.lossTerms()[term].weight * mean->second;
        }
    }
    return total;
}

double TrainingLoop::secondsLeft() const {
    const Seconds inSteps = Clock::now() - started_ - outsideSteps_;
    return schedule_.secondsLeft(step(), inSteps.count() / static_cast<double>(step() - firstStep_),
                                 lastImputation_.count());
}

void TrainingLoop::saveModel() {
    if (const auto* probe = dynamic_cast<const LinearProbe*>(learner_.get())) {
        probe->save(run_.model());
    }
    // A linear probe leaves the model as it was.
    if (!batches_.questions() || !run_.modelSaved()) {
        language_.save(run_.model());
    }
    position_.savedStep = step();
}

void TrainingLoop::saveCheckpoint() {
    Json unlogged = Json::array();
    for (const TermLoss& loss : position_.unlogged) {
        unlogged.push_back({{"sum", loss.sum}, {"tokens", loss.tokens}});
    }
    const Json note{{"version", checkpointVersion},
                    {"step", position_.step},
                    {"measured_step", position_.measuredStep},
                    {"saved_step", position_.savedStep},
                    {"best_loss", position_.bestLoss ? Json(*position_.bestLoss) : Json()},
                    {"measures_since_best", position_.measuresSinceBest},
                    {"unlogged", unlogged}};
    if (std::filesystem::exists(run_.checkpoint())) {
        std::filesystem::rename(run_.checkpoint(), run_.earlierCheckpoint());
    }
    learner_->saveCheckpoint(run_.checkpoint(), note.dump());
    checkpointed_ = Clock::now();
}

std::vector<std::string> TrainingLoop::resume() {
    std::vector<std::string> setbacks;
    for (const std::filesystem::path& file : {run_.checkpoint(), run_.earlierCheckpoint()}) {
        try {
            if (std::filesystem::exists(file)) {
                loadCheckpoint(file);
                break;
            }
        } catch (const NewerFormat&) {
            throw;
        } catch (const FileError& failure) {
            std::filesystem::rename(file, file.string() + ".damaged");
            setbacks.push_back(
                concat(failure.what(), ". It is set aside, and the steps that it held are taken again."));
        }
    }
    return setbacks;
}

void TrainingLoop::loadCheckpoint(const std::filesystem::path& file) {
    try {
        const Json note = parseJson(checkpointNote(file), file);
        requireKnownVersion(file, note.at("version"), checkpointVersion);
        const Json& best = note.at("best_loss");
        Position position{note.at("step"), note.at("measured_step"), note.at("saved_step"),
                          best.is_null() ? std::nullopt : std::optional(best.get<double>()),
                          note.at("measures_since_best")};
        for (const Json& loss : note.at("unlogged")) {
            position.unlogged.push_back({loss.at("sum"), loss.at("tokens")});
        }
        if (position.step < 0 || position.step > schedule_.totalSteps) {
            throw FileError(file, concat("is at step ", position.step, " of ", schedule_.totalSteps));
        }
        learner_->loadCheckpoint(file);
        position_ = std::move(position);
    } catch (const Json::exception& failure) {
        throw FileError(file, "is damaged: " + describe(failure));
    }
}

} // namespace statelens
