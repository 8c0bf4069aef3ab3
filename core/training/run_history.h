#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace statelens {

/// The term of the log whose value is the share of a model's own samples that the judge rejects.
inline const std::string incoherenceTerm = "incoherence";

/// A line of a run's event log.
struct RunEvent {
    enum class Kind { Start, Train, Dev, Notice };

    Kind kind = Kind::Notice;
    std::int64_t step = 0; ///< for Start, the step that the run begins or resumes from
    std::int64_t totalSteps = 0;
    std::map<std::string, double> losses; ///< by term
    double learningRate = 0;
    std::optional<double> secondsLeft;
    std::string message;
};

void appendEvent(const std::filesystem::path& log, const RunEvent& event);

struct CurvePoint {
    std::int64_t step = 0;
    double loss = 0;

    bool operator==(const CurvePoint&) const = default;
};

/// Follows an event log, whichever thread or process writes it. Steps that a resumed run repeats appear once.
class RunHistory {
public:
    using Curves = std::map<std::string, std::vector<CurvePoint>>; ///< by term

    explicit RunHistory(std::filesystem::path log) : log_(std::move(log)) {}

    /// Reads what is new, and says whether there was any. A log that does not exist yet is empty.
    bool update();

    const Curves& trainCurves() const { return train_; }
    const Curves& devCurves() const { return dev_; }
    const std::vector<std::string>& notices() const { return notices_; }
    std::int64_t step() const { return step_; }
    std::int64_t totalSteps() const { return totalSteps_; }
    std::optional<double> secondsLeft() const { return secondsLeft_; }

private:
    void apply(const RunEvent& event);

    std::filesystem::path log_;
    std::int64_t bytesRead_ = 0;
    Curves train_;
    Curves dev_;
    std::vector<std::string> notices_;
    std::int64_t step_ = 0;
    std::int64_t totalSteps_ = 0;
    std::optional<double> secondsLeft_;
};

} // namespace statelens
