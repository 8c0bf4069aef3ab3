#include "worlds/pddl/sentence_form.h"

#include "support/error.h"
#include "text/unicode.h"

#include <algorithm>
#include <charconv>
#include <set>

namespace statelens::pddl {

std::string plainForm(std::string_view text) {
    const bool isAscii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
    const std::string folded =
        isAscii ? asciiLower(text) : replaced(replaced(caseFolded(validUtf8(text)), "’", "'"), "。", ".");
    std::string plain;
    for (std::size_t begin = 0; begin < folded.size();) {
        const std::size_t end = std::min(folded.size(), folded.find_first_of(" \t\r\n,;", begin));
        std::string_view word = std::string_view(folded).substr(begin, end - begin);
        word = word.substr(0, word.find_last_not_of(".!?:") + 1);
        if (!word.empty() && word != "the") {
            plain.append(plain.empty() ? "" : " ").append(word);
        }
        begin = end + 1;
    }
    return plain;
}

SentenceForm::SentenceForm(std::string text, std::size_t arity) : text_(std::move(text)), arity_(arity) {
    std::string_view rest = text_;
    for (std::size_t open = rest.find('{'); open != std::string_view::npos; open = rest.find('{')) {
        std::size_t number = 0;
        const auto* const end = std::from_chars(rest.data() + open + 1, rest.data() + rest.size(), number).ptr;
        const auto close = static_cast<std::size_t>(end - rest.data());
        if (number < 1 || number > arity || !rest.substr(close).starts_with('}')) {
            throw Error(concat('"', text_, "\" has braces that name no parameter; ",
                               arity == 0 ? "there is none" : concat("they are {1} to {", arity, "}")));
        }
        pieces_.emplace_back(rest.substr(0, open));
        slots_.push_back(number - 1);
        rest.remove_prefix(close + 1);
    }
    pieces_.emplace_back(rest);
}

bool SentenceForm::namesEveryParameter() const {
    return std::set(slots_.begin(), slots_.end()).size() == arity_;
}

std::size_t SentenceForm::ownLength() const {
    return join(pieces_, "").size();
}

std::string SentenceForm::filled(std::span<const std::string> names) const {
    std::string sentence = pieces_.front();
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
        const std::string& name = names[slots_[slot]];
        if (name.empty() && (sentence == "the " || sentence.ends_with(" the "))) {
            sentence.erase(sentence.size() - 4);
        }
        sentence.append(name.empty() ? "something" : name).append(pieces_[slot + 1]);
    }
    return sentence;
}

SentenceForm SentenceForm::plain() const {
    return {plainForm(text_), arity_};
}

struct SentenceForm::Search {
    const std::function<bool(std::string_view)>& isName;
    Names names;
    std::vector<Names> found;
    /// Where any words may be a name, a long text could be parted in too many ways.
    std::size_t triesLeft = 10'000;
};

std::vector<SentenceForm::Names> SentenceForm::readings(std::string_view text,
                                                        const std::function<bool(std::string_view)>& isName) const {
    if (!text.starts_with(pieces_.front()) || !text.ends_with(pieces_.back())) {
        return {};
    }
    Search search{isName, Names(arity_)};
    match(search, 0, text.substr(pieces_.front().size()));
    return std::move(search.found);
}

void SentenceForm::match(Search& search, std::size_t slot, std::string_view rest) const {
    if (slot == slots_.size()) {
        if (rest.empty()) {
            search.found.push_back(search.names);
        }
        return;
    }
    const std::string& next = pieces_[slot + 1];
    const bool isLast = slot + 1 == slots_.size();
    std::string_view& parameter = search.names[slots_[slot]];
    const std::string_view before = parameter;
    const std::size_t firstEnd = isLast && rest.size() > next.size() ? rest.size() - next.size() : 1;
    for (std::size_t end = rest.find(next, firstEnd); end != std::string_view::npos && search.triesLeft > 0;
         end = rest.find(next, end + 1)) {
        --search.triesLeft;
        const std::string_view name = rest.substr(0, end);
        if (before.empty() ? search.isName(name) : name == before) {
            parameter = name;
            match(search, slot + 1, rest.substr(end + next.size()));
        }
    }
    parameter = before;
}

} // namespace statelens::pddl
