#include "worlds/alchemy/language/grammar.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

namespace statelens::alchemy {

class Grammar::RuleReader {
public:
    RuleReader(std::string_view text, Grammar& grammar) : text_(text), grammar_(grammar) { advance(); }

    void readAll() {
        while (!token_.empty()) {
            const std::string_view name = advance();
            expect("=");
            const std::size_t body = readChoice(";");
            grammar_.nodes_[body].rule = grammar_.ruleCount_++;
            rules_[name] = body;
        }
    }

private:
    /// Returns the token that it leaves behind.
    std::string_view advance() {
        const auto skipTo = [&](std::size_t position) { text_.remove_prefix(std::min(position, text_.size())); };
        for (skipTo(text_.find_first_not_of(" \n")); text_.starts_with("--"); skipTo(text_.find_first_not_of(" \n"))) {
            skipTo(text_.find('\n'));
        }
        const auto next = text_.substr(0, std::max<std::size_t>(1, text_.find_first_of(" \n=;|()[]")));
        skipTo(next.size());
        return std::exchange(token_, next);
    }

    void expect(std::string_view token) {
        if (advance() != token) {
            throw std::logic_error("grammar: expected " + std::string(token) + " before " +
                                   std::string(text_.substr(0, 40)));
        }
    }

    std::size_t add(Node node) {
        grammar_.nodes_.push_back(std::move(node));
        return grammar_.nodes_.size() - 1;
    }

    std::size_t readChoice(std::string_view closer) {
        Node choice{.kind = Node::Kind::Choice, .children = {readSequence()}};
        while (token_ == "|") {
            advance();
            choice.children.push_back(readSequence());
        }
        expect(closer);
        if (closer == "]") {
            choice.children.push_back(add({.kind = Node::Kind::Sequence, .mayBeEmpty = true}));
        }
        for (const std::size_t child : choice.children) {
            choice.firstWords |= grammar_.nodes_[child].firstWords;
            choice.mayBeEmpty = choice.mayBeEmpty || grammar_.nodes_[child].mayBeEmpty;
        }
        return add(std::move(choice));
    }

    std::size_t readSequence() {
        Node sequence{.kind = Node::Kind::Sequence, .mayBeEmpty = true};
        while (!token_.empty() && token_.find_first_of("=;|)]") == std::string_view::npos) {
            sequence.children.push_back(readItem());
            if (const Node& item = grammar_.nodes_[sequence.children.back()]; sequence.mayBeEmpty) {
                sequence.firstWords |= item.firstWords;
                sequence.mayBeEmpty = item.mayBeEmpty;
            }
        }
        return sequence.children.size() == 1 ? sequence.children.front() : add(std::move(sequence));
    }

    std::size_t readItem() {
        const std::string_view token = advance();
        if (token == "(" || token == "[") {
            return readChoice(token == "(" ? ")" : "]");
        }
        if (token.starts_with('{')) {
            return add({.kind = Node::Kind::Mark, .mark = token.substr(1, token.size() - 2), .mayBeEmpty = true});
        }
        if (token[0] >= 'A' && token[0] <= 'Z') {
            if (!rules_.contains(token)) {
                throw std::logic_error("grammar: " + std::string(token) + " is used before its rule");
            }
            return rules_[token];
        }
        if (grammar_.wordIds_.emplace(token, grammar_.vocabulary_.size()).second) {
            grammar_.vocabulary_.push_back(token);
        }
        if (grammar_.vocabulary_.size() > maxVocabulary) {
            throw std::logic_error("grammar: too many words");
        }
        Node word{.kind = Node::Kind::Word};
        word.firstWords.set(grammar_.wordIds_[token]);
        return add(std::move(word));
    }

    std::string_view text_;
    std::string_view token_;
    Grammar& grammar_;
    std::unordered_map<std::string_view, std::size_t> rules_;
};

/// Keeps only the best parse of a rule over a span, so no sentence takes exponential time.
class Grammar::Chart {
public:
    Chart(const Grammar& grammar, const std::vector<std::string_view>& words)
        : nodes_(grammar.nodes_), known_(grammar.ruleCount_ * (words.size() + 1)) {
        for (const std::string_view word : words) {
            const auto found = grammar.wordIds_.find(word);
            words_.push_back(found == grammar.wordIds_.end() ? maxVocabulary : found->second);
        }
        words_.push_back(maxVocabulary);
    }

    Parse parse() {
        Matches matches;
        extend(nodes_.size() - 1, {0, noTrail}, matches);
        Parse result{.wordsRead = wordsRead_};
        for (const Match& match : matches.all()) {
            if (match.end + 1 == words_.size()) {
                collect(match.trail, result.marks.emplace());
            }
        }
        return result;
    }

private:
    static constexpr std::uint32_t noTrail = 0;

    /// The marks passed so far: one mark, or two trails joined. Parses share them, which saves copying.
    struct Trail {
        std::uint32_t earlier = noTrail;
        std::uint32_t later = noTrail;
        Mark mark;
    };

    struct Match {
        std::uint32_t end;
        std::uint32_t trail;
    };

    /// The first match offered for each end, in the order offered.
    class Matches {
    public:
        bool lacks(std::size_t end) const { return !ends_[end]; }
        std::span<const Match> all() const { return {matches_.data(), count_}; }

        void offer(Match match) {
            if (lacks(match.end)) {
                ends_[match.end] = true;
                matches_[count_++] = match;
            }
        }

        void clear() {
            ends_.reset();
            count_ = 0;
        }

    private:
        std::array<Match, maxWords + 1> matches_;
        std::bitset<maxWords + 1> ends_;
        std::size_t count_ = 0;
    };

    /// Where in `ruleMatches_` a rule's matches from one position lie.
    struct Known {
        std::uint32_t begin = 0;
        std::uint16_t count = 0;
        bool isSet = false;
    };

    /// Offers, best first, the ways in which the node continues `from`.
    void extend(std::size_t index, Match from, Matches& matches) {
        const Node& node = nodes_[index];
        if (!node.mayBeEmpty && !node.firstWords[words_[from.end]]) {
            return;
        }
        if (node.rule) {
            extendByRule(node, known_[*node.rule * words_.size() + from.end], from, matches);
        } else {
            expand(node, from, matches);
        }
    }

    void extendByRule(const Node& node, Known& known, Match from, Matches& matches) {
        if (!known.isSet) {
            Matches found;
            expand(node, {from.end, noTrail}, found);
            known = {static_cast<std::uint32_t>(ruleMatches_.size()), static_cast<std::uint16_t>(found.all().size()),
                     true};
            std::ranges::copy(found.all(), std::back_inserter(ruleMatches_));
        }
        for (const Match& match : std::span(ruleMatches_).subspan(known.begin, known.count)) {
            if (matches.lacks(match.end)) {
                matches.offer({match.end, joined(from.trail, match.trail)});
            }
        }
    }

    void expand(const Node& node, Match from, Matches& matches) {
        if (node.kind == Node::Kind::Word) {
            matches.offer({from.end + 1, from.trail});
            wordsRead_ = std::max<std::size_t>(wordsRead_, from.end + 1);
        } else if (node.kind == Node::Kind::Mark) {
            matches.offer({from.end, joined(from.trail, stored({.mark = {node.mark, from.end}}))});
        } else if (node.kind == Node::Kind::Choice) {
            for (const std::size_t child : node.children) {
                extend(child, from, matches);
            }
        } else {
            expandSequence(node, from, matches);
        }
    }

    void expandSequence(const Node& node, Match from, Matches& matches) {
        Matches one;
        Matches other;
        Matches* reached = &one;
        Matches* next = &other;
        reached->offer(from);
        for (auto child = node.children.begin(); child != node.children.end() && !reached->all().empty(); ++child) {
            next->clear();
            for (const Match& match : reached->all()) {
                extend(*child, match, *next);
            }
            std::swap(reached, next);
        }
        for (const Match& match : reached->all()) {
            matches.offer(match);
        }
    }

    std::uint32_t stored(const Trail& trail) {
        trails_.push_back(trail);
        return trails_.size() - 1;
    }

    std::uint32_t joined(std::uint32_t earlier, std::uint32_t later) {
        return earlier == noTrail || later == noTrail ? std::max(earlier, later) : stored({earlier, later});
    }

    void collect(std::uint32_t index, std::vector<Mark>& marks) const {
        if (const Trail& trail = trails_[index]; trail.earlier != noTrail) {
            collect(trail.earlier, marks);
            collect(trail.later, marks);
        } else if (index != noTrail) {
            marks.push_back(trail.mark);
        }
    }

    const std::vector<Node>& nodes_;
    std::vector<std::size_t> words_;
    std::vector<Known> known_;
    std::vector<Match> ruleMatches_;
    std::vector<Trail> trails_{Trail()};
    std::size_t wordsRead_ = 0;
};

Grammar::Grammar(std::string_view rules) {
    RuleReader(rules, *this).readAll();
}

Grammar::Parse Grammar::parse(const std::vector<std::string_view>& words) const {
    return words.size() > maxWords ? Parse() : Chart(*this, words).parse();
}

} // namespace statelens::alchemy
