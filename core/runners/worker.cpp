#include "runners/worker.h"

namespace statelens {

Worker::Worker() : thread_([this](const std::stop_token& shutdown) { serve(shutdown); }) {}

Worker::~Worker() {
    const std::lock_guard lock(mutex_);
    stop_.request_stop();
}

void Worker::post(Work work) {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(work));
    posted_.notify_one();
}

void Worker::cancel() {
    const std::lock_guard lock(mutex_);
    waiting_.clear();
    stop_.request_stop();
    stop_ = std::stop_source();
}

void Worker::serve(const std::stop_token& shutdown) {
    std::unique_lock lock(mutex_);
    while (posted_.wait(lock, shutdown, [this] { return !waiting_.empty(); })) {
        Work work = std::move(waiting_.front());
        waiting_.pop_front();
        const std::stop_token stop = stop_.get_token();
        lock.unlock();
        work(stop);
        work = nullptr; // What it holds can be slow to free, and post() must not wait for that.
        lock.lock();
    }
}

} // namespace statelens
