#include "console.h"

#include "support/json.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>
#include <utility>

namespace statelens::cli {
namespace {

void clearBar() {
    if (isatty(STDERR_FILENO) != 0) {
        std::cerr << "\r\x1b[K";
    }
}

std::size_t terminalWidth() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string lineOf(const Progress& progress) {
    constexpr std::int64_t barWidth = 20;
    std::string line = progress.activity;
    if (progress.total > 0) {
        const auto filled = std::clamp<std::int64_t>(barWidth * progress.done / progress.total, 0, barWidth);
        line += concat(" [", std::string(filled, '#'), std::string(barWidth - filled, '.'), "] ", progress.done, "/",
                       progress.total);
    }
    return progress.detail.empty() ? line : line + "  " + progress.detail;
}

} // namespace

std::string printable(const std::string& raw) {
    std::string message = Json::parse(toJsonLine(raw));
    std::ranges::replace_if(
        message, [](unsigned char letter) { return letter < ' ' && letter != '\n'; }, ' ');
    return message;
}

bool askUser(const std::string& question) {
    if (isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) {
        return false;
    }
    clearBar();
    std::cerr << question << " [y/N] ";
    std::string answer;
    return std::getline(std::cin, answer) && asciiLower(trim(answer)).starts_with('y');
}

Console::Console() : isTerminal_(isatty(STDERR_FILENO) != 0) {}

Console::~Console() {
    clearBar();
}

void Console::show(const Progress& progress) {
    using namespace std::chrono_literals;
    if (Clock::now() - shown_ < (isTerminal_ ? 100ms : 15s)) {
        return;
    }
    shown_ = Clock::now();
    clearBar();
    const std::string line = printable(lineOf(progress));
    std::cerr << (isTerminal_ ? line.substr(0, terminalWidth() - 1) : line + '\n');
}

void Console::say(const std::string& message) {
    clearBar();
    std::cerr << printable(message) + '\n';
    shown_ = isTerminal_ ? Clock::time_point() : shown_;
}

Interruption::Interruption() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGUSR2);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    listener_ = std::jthread([this, signals](const std::stop_token& ending) {
        bool wasInterrupted = false;
        for (int signal = 0; sigwait(&signals, &signal) == 0 && !ending.stop_requested();) {
            stop_.request_stop();
            // Slurm may send TERM just after its warning, while the checkpoint is being written.
            if (signal != SIGUSR2 && std::exchange(wasInterrupted, true)) {
                std::_Exit(128 + signal);
            }
        }
    });
}

Interruption::~Interruption() {
    listener_.request_stop();
    pthread_kill(listener_.native_handle(), SIGINT);
}

void print(std::string_view result) {
    clearBar();
    if (!(std::cout << result << std::flush)) {
        throw Error("standard output cannot be written to");
    }
}

} // namespace statelens::cli
