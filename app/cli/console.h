#pragma once

#include "support/task.h"

#include <chrono>
#include <thread>

namespace statelens::cli {

/// Progress and notices on standard error: a bar on a terminal, and a line now and then in a log.
class Console {
public:
    Console();
    ~Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

    void show(const Progress& progress);
    void say(const std::string& message);

private:
    using Clock = std::chrono::steady_clock;

    bool isTerminal_;
    Clock::time_point shown_ = Clock::now();
};

/// Turns SIGINT, SIGTERM and Slurm's warning, SIGUSR2, into a stop request; a second of the first two ends the process.
/// Make it before any other thread.
class Interruption {
public:
    Interruption();
    ~Interruption();
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;

    std::stop_token token() const { return stop_.get_token(); }

private:
    std::stop_source stop_;
    std::jthread listener_;
};

/// Messages quote users' files, whose control characters a terminal would obey, and can cut a character in two.
std::string printable(const std::string& raw);

/// False without a terminal.
bool askUser(const std::string& question);

/// Writes a result to standard output, clear of the progress bar. A failure to write is an Error.
void print(std::string_view result);

} // namespace statelens::cli
