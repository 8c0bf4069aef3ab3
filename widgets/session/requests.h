#pragma once

#include "runners/worker.h"
#include "support/task.h"

#include <QObject>

#include <memory>

namespace statelens {

/// Does slow work on a thread of its own, in order, and hands each result to the GUI thread. Cancelled work, and work
/// that outlives this object, is never heard from.
class Requests : public QObject {
    Q_OBJECT

public:
    /// What becomes of work that is still waiting when this object ends. Saves must not be lost; nothing else is worth
    /// keeping the user waiting for.
    enum class AtEnd { DropsWaiting, FinishesWaiting };

    explicit Requests(AtEnd atEnd = AtEnd::DropsWaiting) : atEnd_(atEnd) {}
    ~Requests() override;

    /// `work` takes a Task and must not touch the GUI; `done` takes its result. An exception is reported by failed().
    template <typename Work, typename Done>
    void ask(Work work, Done done) {
        post([work = std::move(work), done = std::move(done)](const Task& task) -> Answer {
            auto result = std::make_shared<decltype(work(task))>(work(task));
            return [done, result] { done(std::move(*result)); };
        });
    }

    /// For work without a result.
    template <typename Work>
    void ask(Work work) {
        post([work = std::move(work)](const Task& task) -> Answer {
            work(task);
            return [] {};
        });
    }

    void cancel();
    bool isBusy() const { return pending_ > 0; }

signals:
    void failed(const QString& message);
    /// At most a few times a second.
    void progressed(const statelens::Progress& progress);
    void noticed(const QString& message);

private:
    using Answer = std::function<void()>;

    /// For work of this generation, on the working thread.
    Task taskFor(int generation, const std::stop_token& stop);
    /// Calls it on the GUI thread, unless the generation has been cancelled by then.
    void deliver(int generation, Answer answer);
    void post(std::function<Answer(const Task&)> work);

    AtEnd atEnd_;
    int generation_ = 0;
    int pending_ = 0;
    Worker worker_;
};

} // namespace statelens
