#include "widgets/session/requests.h"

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

void Requests::post(std::function<Answer(const Task&)> work) {
    ++pending_;
    worker_.post([this, generation = generation_, work = std::move(work)](const std::stop_token& stop) {
        Answer answer;
        try {
            answer = work({stop});
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception& failure) {
            answer = [this, message = QString::fromUtf8(failure.what())] { emit failed(message); };
        }
        const auto deliver = [this, generation, answer = std::move(answer)] {
            if (generation == generation_) {
                --pending_;
                answer();
            }
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    });
}

} // namespace statelens
