#include "worlds/pddl/opening_reader.h"

#include "support/strings.h"
#include "text/unicode.h"

#include <algorithm>

namespace statelens::pddl {
namespace {

/// The pieces between punctuation marks, line breaks and "and". They point into the text.
std::vector<std::string_view> clausesIn(std::string_view text) {
    const std::string lower = asciiLower(text) + ' ';
    std::vector<std::string_view> clauses;
    std::size_t begin = 0;
    for (std::size_t place = 0; place <= text.size(); ++place) {
        const std::string_view rest = std::string_view(lower).substr(place);
        const bool endsWord = rest.size() > 1 && (rest[1] == ' ' || rest[1] == '\n');
        const bool isMark = contains(",;\n", rest.substr(0, 1)) || (endsWord && contains(".:!", rest.substr(0, 1)));
        const std::size_t width = rest.starts_with(" and ") ? 4 : rest.starts_with("。") ? 3 : 1;
        if (place >= begin && (isMark || width > 1 || place == text.size())) {
            if (const std::string_view clause = trim(text.substr(begin, place - begin)); !plainForm(clause).empty()) {
                clauses.push_back(clause);
            }
            begin = place + width;
        }
    }
    return clauses;
}

class OpeningReader {
public:
    OpeningReader(const Rules& rules, const State& background)
        : rules_(rules), given_(rules, std::array{&background}), names_(rules.wording.namesByPlainForm) {
        for (std::size_t object = 0; object < given_.size(); ++object) {
            names_[plainForm(given_.nameOf(object))] = given_.nameOf(object);
        }
    }

    /// Takes a fact that begins with the first clause, or else notes that clause as unread. Gives how many it used.
    std::size_t read(std::span<const std::string_view> clauses) {
        // A wording or a name may itself hold a comma or an "and".
        constexpr std::size_t mostJoined = 6;
        for (const bool takesNewNames : {false, true}) {
            for (std::size_t count = std::min(mostJoined, clauses.size()); count > 0; --count) {
                if (take({clauses.front().begin(), clauses[count - 1].end()}, takesNewNames)) {
                    return count;
                }
            }
            if (!takesNewNames && takeEndOf(clauses.front())) {
                return 1;
            }
        }
        noteUnread(clauses.front());
        return 1;
    }

    OpeningText result() { return {asSortedSet(std::move(facts_)), unread_}; }

private:
    void noteUnread(std::string_view words) {
        unread_ = unread_.empty() ? validUtf8(trim(words).substr(0, 100)) : unread_;
    }

    /// For a fact with words before it, as in "At first the red block is clear". Its own "the" tells where it begins.
    bool takeEndOf(std::string_view clause) {
        const std::string lower = asciiLower(clause.substr(0, 200));
        for (std::size_t place = lower.find(" the "); place != std::string::npos;
             place = lower.find(" the ", place + 1)) {
            if (take(clause.substr(place + 1), false)) {
                noteUnread(clause.substr(0, place));
                return true;
            }
        }
        return false;
    }

    bool take(std::string_view words, bool takesNewNames) {
        constexpr std::size_t longest = 1000;
        const std::string plain = words.size() > longest ? "" : plainForm(words);
        const std::function<bool(std::string_view)> isName = [&](std::string_view name) {
            return names_.contains(name) || (takesNewNames && canBeName(name, words));
        };
        // Known names count most, and then the wording with the most words of its own.
        std::optional<std::pair<std::ptrdiff_t, std::size_t>> bestMerit;
        NamedAtom best;
        for (std::size_t predicate = 0; predicate < rules_.domain.predicates.size(); ++predicate) {
            const Forms& forms = rules_.wording.predicates[predicate];
            for (const SentenceForm& form : forms.plain) {
                for (const SentenceForm::Names& names : form.readings(plain, isName)) {
                    const auto fresh =
                        std::ranges::count_if(names, [&](std::string_view name) { return !names_.contains(name); });
                    if (const std::pair merit(-fresh, form.ownLength()); !bestMerit || merit > *bestMerit) {
                        bestMerit = merit;
                        best = {predicate, names};
                    }
                }
            }
        }
        return bestMerit && add(std::move(best), words);
    }

    /// A new name is a few words within one clause.
    static bool canBeName(std::string_view name, std::string_view words) {
        constexpr std::ptrdiff_t mostWords = 4;
        return std::ranges::count(name, ' ') < mostWords &&
               std::ranges::any_of(clausesIn(words),
                                   [&](std::string_view clause) { return contains(plainForm(clause), name); });
    }

    bool add(NamedAtom atom, std::string_view words) {
        const Predicate& predicate = rules_.domain.predicates[atom.predicate];
        for (std::size_t place = 0; place < atom.names.size(); ++place) {
            std::string_view& name = atom.names[place];
            name = name.empty() ? onlyObjectOf(predicate.parameters[place]) : spellingOf(name, words);
            if (name.empty()) {
                return false;
            }
        }
        facts_.push_back(factOf(predicate, atom.names));
        return true;
    }

    /// A new object keeps the spelling that it first has.
    std::string_view spellingOf(std::string_view plain, std::string_view words) {
        const std::size_t place = findWords(asciiLower(words), plain);
        return names_.emplace(plain, place == std::string::npos ? plain : words.substr(place, plain.size()))
            .first->second;
    }

    /// What a wording leaves out is known only if one object alone can stand there.
    std::string_view onlyObjectOf(const TypeChoice& types) const {
        std::vector<std::string_view> fitting;
        for (std::size_t object = 0; object < given_.size(); ++object) {
            if (given_.isOf(object, types)) {
                fitting.push_back(given_.nameOf(object));
            }
        }
        return fitting.size() == 1 ? fitting.front() : std::string_view();
    }

    const Rules& rules_;
    Objects given_;
    std::map<std::string, std::string, std::less<>> names_; ///< by their plain forms
    State facts_;
    std::string unread_;
};

} // namespace

OpeningText readOpeningText(const Rules& rules, const State& background, std::string_view text) {
    OpeningReader reader(rules, background);
    const std::vector<std::string_view> clauses = clausesIn(text);
    for (std::span<const std::string_view> rest = clauses; !rest.empty();) {
        rest = rest.subspan(reader.read(rest));
    }
    return reader.result();
}

} // namespace statelens::pddl
