#include "worlds/pddl/wording.h"

#include "support/error.h"

#include <algorithm>

namespace statelens::pddl {
namespace {

std::string wordsOfName(const std::string& name) {
    std::string words = name;
    std::ranges::replace_if(
        words,
        [](char letter) {
            return contains("-_{}", {&letter, 1});
        },
        ' ');
    return simplified(words);
}

std::string slotsFrom(std::size_t first, std::size_t last) {
    std::string slots;
    for (std::size_t number = first; number <= last; ++number) {
        slots += concat(" {", number, "}");
    }
    return slots;
}

/// "(on-table ?x)" gives "{1} is on table", and "(has-key ?x ?y)" gives "{1} has key {2}".
std::string madeUpForm(const Predicate& predicate) {
    std::string words = wordsOfName(predicate.name);
    if (predicate.parameters.empty()) {
        return words;
    }
    const std::string first = words.substr(0, words.find(' '));
    const bool isVerb = first == "is" || first == "has" || first == "can";
    return concat("{1} ", isVerb ? "" : "is ", words, slotsFrom(2, predicate.parameters.size()));
}

void addForm(Forms& forms, const std::string& text, std::size_t arity) {
    constexpr std::size_t longest = 1000;
    if (plainForm(text).empty() || text.size() > longest) {
        throw Error(concat("a wording must hold some words, and at most ", longest, " bytes"));
    }
    forms.plain.push_back(forms.written.emplace_back(simplified(text), arity).plain());
}

/// The entries of one part of the file, by their names in lower case.
class Entries {
public:
    Entries(const Document& file, std::string part) : part_(std::move(part)) {
        const Document entries = file.value(part_, Document());
        if (!entries.is_object() && !entries.is_null()) {
            throw Error(concat('"', part_, "\" must be an object with an entry for each name"));
        }
        for (const auto& entry : entries.items()) {
            if (!left_.emplace(asciiLower(trim(entry.key())), entry.value()).second) {
                throw Error(concat('"', entry.key(), "\" is given twice under \"", part_, '"'));
            }
        }
    }

    Forms take(const std::string& name, std::size_t arity, const std::string& madeUp) {
        known_.push_back(name);
        const auto entry = left_.extract(name);
        const Document given = entry.empty() ? Document(madeUp) : entry.mapped();
        Forms forms{.isHidden = given.is_array() && given.empty()};
        try {
            for (const Document& text : given.is_array() ? given : Document::array({given})) {
                if (!text.is_string()) {
                    throw Error("it must be a list of sentences");
                }
                addForm(forms, text, arity);
            }
            if (forms.isHidden) {
                addForm(forms, madeUp, arity);
            }
        } catch (const Error& failure) {
            throw Error(concat('"', name, "\" under \"", part_, "\": ", failure.what()));
        }
        return forms;
    }

    /// A misspelled name would otherwise get a made-up wording without a word.
    void requireAllTaken() const {
        if (!left_.empty()) {
            throw Error(concat("the domain has no \"", left_.begin()->first, "\" among its ", part_, ", which are ",
                               join(known_, ", ").substr(0, 600)));
        }
    }

    const std::map<std::string, Document>& left() const { return left_; }

private:
    std::string part_;
    std::map<std::string, Document> left_;
    std::vector<std::string> known_;
};

void readObjectNames(const Entries& entries, Wording& wording) {
    for (const auto& [object, given] : entries.left()) {
        const std::string name = given.is_string() ? simplified(given.get<std::string>()) : "";
        // A comma parts the objects of a fact's value.
        if (plainForm(name).empty() || contains(name, ",")) {
            throw Error(concat("the object \"", object, "\" needs a name of some words, without a comma"));
        }
        if (!wording.namesByPlainForm.emplace(plainForm(name), name).second) {
            throw Error(concat("two objects are called \"", name, '"'));
        }
        wording.objects[object] = name;
    }
}

void readWording(const Document& file, const Domain& domain, Wording& wording) {
    for (const auto& part : file.items()) {
        if (!file.is_object() || (part.key() != "actions" && part.key() != "predicates" && part.key() != "objects")) {
            throw Error(concat(R"(it must be an object of "actions", "predicates" and "objects")",
                               file.is_object() ? concat(", and has \"", part.key(), '"') : ""));
        }
    }
    Entries ofActions(file, "actions");
    for (const Action& action : domain.actions) {
        if (wording.actions
                .emplace_back(
                    ofActions.take(action.name, action.arity, wordsOfName(action.name) + slotsFrom(1, action.arity)))
                .isHidden) {
            throw Error(concat("the action \"", action.name, "\" needs a sentence; only a predicate can go without"));
        }
    }
    ofActions.requireAllTaken();
    Entries ofPredicates(file, "predicates");
    for (const Predicate& predicate : domain.predicates) {
        wording.predicates.push_back(
            ofPredicates.take(predicate.name, predicate.parameters.size(), madeUpForm(predicate)));
    }
    ofPredicates.requireAllTaken();
    readObjectNames(Entries(file, "objects"), wording);
}

Json textsOf(const Forms& forms) {
    Json texts = Json::array();
    for (const SentenceForm& form : forms.isHidden ? std::span<const SentenceForm>() : forms.written) {
        texts.push_back(form.text());
    }
    return texts;
}

} // namespace

const SentenceForm* Forms::complete() const {
    const auto found = std::ranges::find_if(written, &SentenceForm::namesEveryParameter);
    return found == written.end() ? nullptr : &*found;
}

Wording::Wording(const WorldFile& file, const Domain& domain) {
    const Document parsed = trim(file.text).empty() ? Document::object() : parseDocument(file.text, file.path);
    try {
        readWording(parsed.is_structured() && parsed.empty() ? Document::object() : parsed, domain, *this);
    } catch (const Error& failure) {
        throw FileError(file.path, failure.what());
    } catch (const Document::exception& failure) {
        throw FileError(file.path, describe(failure));
    }
}

const std::string& Wording::nameOf(const std::string& spelling) const {
    const auto found = objects.find(asciiLower(spelling));
    return found == objects.end() ? spelling : found->second;
}

Json Wording::toJson(const Domain& domain, const std::vector<Problem>& problems) const {
    Json json{{"actions", Json::object()}, {"predicates", Json::object()}};
    for (std::size_t index = 0; index < actions.size(); ++index) {
        json["actions"][domain.actions[index].name] = textsOf(actions[index]);
    }
    for (std::size_t index = 0; index < predicates.size(); ++index) {
        json["predicates"][domain.predicates[index].name] = textsOf(predicates[index]);
    }
    std::map<std::string, std::string> names = objects;
    for (const Problem& problem : problems) {
        for (const DeclaredObject& object : problem.objects) {
            names.emplace(asciiLower(object.spelling), object.spelling);
        }
    }
    json["objects"] = names;
    return json;
}

} // namespace statelens::pddl
