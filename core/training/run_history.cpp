#include "training/run_history.h"

#include "support/files.h"
#include "support/json.h"

#include <algorithm>
#include <array>
#include <fstream>

namespace statelens {
namespace {

constexpr int logVersion = 1;
constexpr std::array<std::string_view, 4> kindNames{"start", "train", "dev", "notice"};

/// Nothing for a line that a killed writer tore, or whose kind is not known.
std::optional<RunEvent> parseEvent(const std::string& line, const std::filesystem::path& log) {
    try {
        const Json json = parseJson(line, log);
        requireKnownVersion(log, json.value("version", logVersion), logVersion);
        const auto* const kind = std::ranges::find(kindNames, json.at("event").get<std::string>());
        if (kind == kindNames.end()) {
            return std::nullopt;
        }
        RunEvent event{.kind = static_cast<RunEvent::Kind>(kind - kindNames.begin()),
                       .step = json.at("step"),
                       .totalSteps = json.value("total_steps", std::int64_t{0}),
                       .losses = json.value("losses", std::map<std::string, double>()),
                       .message = json.value("message", "")};
        if (json.contains("seconds_left")) {
            event.secondsLeft = json.at("seconds_left").get<double>();
        }
        return event;
    } catch (const NewerFormat&) {
        throw;
    } catch (const Json::exception&) {
        return std::nullopt;
    } catch (const FileError&) {
        return std::nullopt;
    }
}

} // namespace

void appendEvent(const std::filesystem::path& log, const RunEvent& event) {
    Json json{{"event", kindNames.at(static_cast<std::size_t>(event.kind))}, {"step", event.step}};
    switch (event.kind) {
    case RunEvent::Kind::Start:
        json["version"] = logVersion;
        json["total_steps"] = event.totalSteps;
        break;
    case RunEvent::Kind::Train:
        json["learning_rate"] = event.learningRate;
        [[fallthrough]];
    case RunEvent::Kind::Dev:
        json["losses"] = event.losses;
        break;
    case RunEvent::Kind::Notice:
        json["message"] = event.message;
        break;
    }
    if (event.secondsLeft) {
        json["seconds_left"] = std::round(*event.secondsLeft);
    }
    appendLines(log, toJsonLine(json));
}

bool RunHistory::update() {
    std::ifstream stream(log_, std::ios::binary);
    stream.seekg(bytesRead_);
    const std::int64_t before = bytesRead_;
    // A line without its end is still being written.
    for (std::string line; std::getline(stream, line) && !stream.eof();) {
        bytesRead_ += std::ssize(line) + 1;
        apply(parseEvent(line, log_)
                  .value_or(RunEvent{.message = "A damaged or unfinished line of the log is left out."}));
    }
    return bytesRead_ > before;
}

void RunHistory::apply(const RunEvent& event) {
    if (event.kind == RunEvent::Kind::Notice) {
        if (std::ranges::count(notices_, event.message) == 0) {
            notices_.push_back(event.message);
        }
        return;
    }
    step_ = event.step;
    if (event.kind == RunEvent::Kind::Start) {
        totalSteps_ = event.totalSteps;
        secondsLeft_.reset();
        for (Curves* curves : {&train_, &dev_}) {
            for (auto& [term, points] : *curves) {
                std::erase_if(points, [&](const CurvePoint& point) { return point.step > event.step; });
            }
        }
        return;
    }
    for (const auto& [term, loss] : event.losses) {
        auto& points = (event.kind == RunEvent::Kind::Train ? train_ : dev_)[term];
        if (!points.empty() && points.back().step == event.step) {
            points.pop_back();
        }
        points.push_back({event.step, loss});
    }
    if (event.secondsLeft) {
        secondsLeft_ = event.secondsLeft;
    }
}

} // namespace statelens
