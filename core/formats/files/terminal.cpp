#include "formats/files/terminal.h"

#include "support/strings.h"

#include <algorithm>
#include <charconv>
#include <deque>

namespace statelens {
namespace {

/// The part of a terminal that line editors use. It is never cleared, since a log wants all that was shown.
class TerminalScreen {
public:
    void put(std::string_view character) {
        std::vector<std::string_view>& line = lines_[row_];
        line.resize(std::max(line.size(), column_ + 1), " ");
        line[column_++] = character;
    }

    void newLine() {
        column_ = 0;
        lines_.resize(std::max(lines_.size(), ++row_ + 1));
        if (row_ == height) {
            scroll();
            --row_;
        }
    }

    /// The sequence ESC [ `count` `command`, where a missing count is 0.
    void obey(char command, std::size_t count) {
        // No terminal is wider, and a few bytes must not make a long line.
        constexpr std::size_t widest = 300;
        const std::size_t steps = std::clamp<std::size_t>(count, 1, widest);
        std::vector<std::string_view>& line = lines_[row_];
        if (command == 'A') {
            row_ -= std::min(row_, steps);
        } else if (command == 'B') {
            row_ = std::min(row_ + steps, lines_.size() - 1);
        } else if (command == 'C') {
            column_ = std::min(column_ + steps, std::max(line.size(), widest));
        } else if (command == 'D') {
            column_ -= std::min(column_, steps);
        } else if (command == 'G') {
            column_ = steps - 1;
        } else if (command == 'H' && !line.empty()) {
            row_ = lines_.size() - 1;
            newLine();
        } else if (command == 'K' && count == 2) {
            line.clear();
        } else if ((command == 'K' || command == 'J') && count == 0) {
            line.resize(std::min(line.size(), column_));
            if (command == 'J') {
                lines_.resize(row_ + 1);
            }
        }
    }

    std::string finish() {
        while (!lines_.empty()) {
            scroll();
        }
        return std::move(scrolledOff_);
    }

private:
    static constexpr std::size_t height = 50;

    void scroll() {
        for (const std::string_view character : lines_.front()) {
            scrolledOff_.append(character);
        }
        scrolledOff_ += '\n';
        lines_.pop_front();
    }

    std::string scrolledOff_;
    std::deque<std::vector<std::string_view>> lines_{1};
    std::size_t row_ = 0;
    std::size_t column_ = 0;
};

/// Carries out the escape sequence with which the text starts, and gives its length.
std::size_t obeyEscape(std::string_view text, TerminalScreen& screen) {
    const auto through = [&](std::size_t last) { return std::min(last, text.size() - 1) + 1; };
    if (text.starts_with("\x1b[")) {
        const std::size_t length = through(text.find_first_not_of("0123456789;:?<=> !", 2));
        std::size_t count = 0;
        std::from_chars(text.data() + 2, text.data() + length, count);
        screen.obey(text[length - 1], count);
        return length;
    }
    if (text.starts_with("\x1b]")) {
        // A window's title runs to a bell or to the next escape.
        return std::min(text.find_first_of("\a\x1b\n", 2), text.size());
    }
    const std::size_t length = through(text.find_first_not_of("()#", 1));
    return text[length - 1] == '\n' ? length - 1 : length;
}

} // namespace

std::string asShownOnTerminal(std::string text) {
    if (!contains(text, "\x1b") && !contains(text, "\b")) {
        return text;
    }
    const bool endsLinesWithFeeds = contains(text, "\n");
    const auto continuesCharacter = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; };
    TerminalScreen screen;
    for (std::string_view rest = text; !rest.empty();) {
        std::size_t length = rest.front() == '\x1b' ? obeyEscape(rest, screen) : 1;
        while (length < rest.size() && continuesCharacter(rest[length])) {
            ++length;
        }
        if (rest.front() == '\n' || (rest.front() == '\r' && !endsLinesWithFeeds)) {
            screen.newLine();
        } else if (rest.front() == '\r' || rest.front() == '\b') {
            screen.obey(rest.front() == '\r' ? 'G' : 'D', 1);
        } else if (rest.front() == '\t' || static_cast<unsigned char>(rest.front()) >= ' ') {
            screen.put(rest.substr(0, length));
        }
        rest.remove_prefix(length);
    }
    return screen.finish();
}

} // namespace statelens
