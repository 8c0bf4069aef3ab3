#include "worlds/alchemy/language/grammar.h"

#include <algorithm>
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
            grammar_.nodes_[body].isRule = true;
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
    struct Match {
        std::size_t end = 0;
        std::vector<Mark> marks;
    };

    Chart(const Grammar& grammar, const std::vector<std::string_view>& words) : nodes_(grammar.nodes_) {
        for (const std::string_view word : words) {
            const auto found = grammar.wordIds_.find(word);
            words_.push_back(found == grammar.wordIds_.end() ? maxVocabulary : found->second);
        }
        words_.push_back(maxVocabulary);
    }

    /// Adds to `matches`, best first, the ways in which the node continues `from` to an end that is not there yet.
    void extend(std::size_t index, const Match& from, std::vector<Match>& matches) {
        const Node& node = nodes_[index];
        if (!node.mayBeEmpty && !node.firstWords[words_[from.end]]) {
            return;
        }
        if (!node.isRule) {
            expand(node, from, matches);
            return;
        }
        const auto [entry, isNew] = known_.try_emplace(index * words_.size() + from.end);
        std::vector<Match>& ofRule = entry->second;
        if (isNew) {
            expand(node, {.end = from.end}, ofRule);
        }
        for (const Match& match : ofRule) {
            offer(match.end, from.marks, match.marks, matches);
        }
    }

private:
    static void offer(std::size_t end, const std::vector<Mark>& earlier, const std::vector<Mark>& later,
                      std::vector<Match>& matches) {
        if (std::ranges::find(matches, end, &Match::end) == matches.end()) {
            matches.push_back({end, earlier});
            matches.back().marks.insert(matches.back().marks.end(), later.begin(), later.end());
        }
    }

    void expand(const Node& node, const Match& from, std::vector<Match>& matches) {
        if (node.kind == Node::Kind::Word) {
            offer(from.end + 1, from.marks, {}, matches);
        } else if (node.kind == Node::Kind::Mark) {
            offer(from.end, from.marks, {{node.mark, from.end}}, matches);
        } else if (node.kind == Node::Kind::Choice) {
            for (const std::size_t child : node.children) {
                extend(child, from, matches);
            }
        } else {
            std::vector<Match> reached{from};
            for (const std::size_t child : node.children) {
                for (const Match& match : std::exchange(reached, {})) {
                    extend(child, match, reached);
                }
            }
            for (const Match& match : reached) {
                offer(match.end, match.marks, {}, matches);
            }
        }
    }

    const std::vector<Node>& nodes_;
    std::vector<std::size_t> words_;
    std::unordered_map<std::size_t, std::vector<Match>> known_;
};

Grammar::Grammar(std::string_view rules) {
    RuleReader(rules, *this).readAll();
}

std::optional<std::vector<Grammar::Mark>> Grammar::parse(const std::vector<std::string_view>& words) const {
    std::vector<Chart::Match> matches;
    Chart(*this, words).extend(nodes_.size() - 1, {}, matches);
    const auto whole = std::ranges::find(matches, words.size(), &Chart::Match::end);
    return whole == matches.end() ? std::nullopt : std::optional(std::move(whole->marks));
}

} // namespace statelens::alchemy
