#include "training/trial.h"

#include "training/starting_model.h"
#include "training/training_loop.h"

namespace statelens {

TrialResult tryTraining(const TrainingSettings& settings, const TrainingData& data, const ModelLocator& locateModel,
                        const Task& task) {
    using Clock = std::chrono::steady_clock;
    StartingModel start = prepareModel(settings, data, locateModel, task);
    TrainingBatches batches(settings, data, start.language.codec);
    const std::unique_ptr<Trainee> trainee = makeTrainee(settings, batches, start.language.model);
    const auto takeStep = [&](std::int64_t step) {
        trainee->step(batches.batch(step), settings.learningRate, Random(step), task);
        trainee->takeLosses(); // waits for a GPU
    };
    takeStep(0);
    const auto started = Clock::now();
    std::int64_t steps = 0;
    while (steps < 20 && Clock::now() - started < std::chrono::milliseconds(400)) {
        takeStep(++steps);
    }
    return {std::chrono::duration<double>(Clock::now() - started).count() / static_cast<double>(steps),
            start.language.model.savedBytes()};
}

double stepsOfWork(const TrainingSettings& settings, const TrainingData& data) {
    const std::int64_t size = settings.batchSize * settings.accumulation;
    const std::int64_t examples = std::ssize(data.train.items);
    const Schedule schedule(settings, examples, (examples + size - 1) / size);
    const auto steps = static_cast<double>(schedule.totalSteps);
    const double devBatches = static_cast<double>(data.dev.items.size()) / static_cast<double>(size);
    // A judged sample costs about a quarter of its example.
    const double judging = steps * static_cast<double>(settings.judgedSamples) / 4;
    const double work = steps + judging + std::ceil(steps / static_cast<double>(schedule.evalEvery)) * devBatches / 3;
    // Its scorer trains for about as long, and each candidate costs about a training example.
    const double candidates =
        static_cast<double>(settings.rounds * settings.candidates * examples) / static_cast<double>(size);
    return methodNamed(settings.method).imputesStates ? 2 * work + candidates : work;
}

} // namespace statelens
