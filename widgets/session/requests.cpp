#include "widgets/session/requests.h"
#include <atomic>

namespace statelens {

Requests::~Requests() {
    if (atEnd_ == AtEnd::DropsWaiting) {
        worker_.cancel();
    }
}

void Requests::cancel() {
    ++generation_;
    pending_ = 0;
    worker_.cancel();
}

void Requests::deliver(int generation, Answer answer) {
    const auto unlessCancelled = [this, generation, answer = std::move(answer)] {
        if (generation == generation_) {
            answer();
        }
    };
    QMetaObject::invokeMethod(this, unlessCancelled, Qt::QueuedConnection);
}

Task Requests::taskFor(int generation, const std::stop_token& stop) {
    using Clock = std::chrono::steady_clock;
    const auto lastReport = std::make_shared<std::atomic<Clock::time_point>>(Clock::now());
    const auto report = [this, generation, lastReport](const Progress& progress) {
        if (Clock::now() - lastReport->load() > std::chrono::milliseconds(150)) {
            *lastReport = Clock::now();
            deliver(generation, [this, progress] { emit progressed(progress); });
        }
    };
    const auto tell = [this, generation](const std::string& message) {
        deliver(generation, [this, message] { emit noticed(QString::fromStdString(message)); });
    };
    return {stop, report, tell};
}

void Requests::post(std::function<Answer(const Task&)> work) {
    ++pending_;
    worker_.post([this, generation = generation_, work = std::move(work)](const std::stop_token& stop) {
        Answer answer;
        try {
            answer = work(taskFor(generation, stop));
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception& failure) {
            answer = [this, message = QString::fromUtf8(failure.what())] { emit failed(message); };
        }
        deliver(generation, [this, answer = std::move(answer)] {
            --pending_;
            answer();
        });
    });
}

} // namespace statelens
