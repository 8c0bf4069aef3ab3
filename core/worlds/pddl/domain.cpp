#include "worlds/pddl/domain.h"

#include "worlds/pddl/action_reader.h"

#include <algorithm>
#include <set>

namespace statelens::pddl {
namespace {

std::span<const Expression> sectionsOf(const Expression& definition, std::string_view kind) {
    const Expression& title = definition.items[1];
    if (title.head() != kind || title.items.size() != 2 || title.items[1].isList()) {
        throw FaultAtLine(title, concat("(", kind, " NAME) must follow \"define\"",
                                        title.head() == "problem" ? ", but this file is a problem" : ""));
    }
    return std::span(definition.items).subspan(2);
}

void declareTypes(std::span<const Expression> sections, Domain& domain) {
    const auto declare = [&](const Expression& name) -> std::size_t {
        if (std::ranges::count(domain.types, name.word) == 0) {
            domain.types.push_back(name.word);
        }
        if (domain.types.size() > maxTypes) {
            throw FaultAtLine(name, concat("there are more than the limit of ", maxTypes, " types"));
        }
        return std::ranges::find(domain.types, name.word) - domain.types.begin();
    };
    std::map<std::size_t, std::set<std::size_t>> parents;
    for (const Expression& section : sections) {
        if (section.head() != ":types") {
            continue;
        }
        for (const TypedName& typed : typedNamesIn(std::span(section.items).subspan(1))) {
            std::set<std::size_t>& own = parents[declare(*typed.name)];
            for (const Expression& parent : typed.types) {
                own.insert(declare(parent));
            }
        }
    }
    for (std::size_t type = 0; type < domain.types.size(); ++type) {
        std::vector<bool>& ancestors = domain.isKindOf.emplace_back(domain.types.size());
        for (std::vector<std::size_t> waiting{0, type}; !waiting.empty();) {
            const std::size_t next = waiting.back();
            waiting.pop_back();
            if (!ancestors[next]) {
                ancestors[next] = true;
                waiting.insert(waiting.end(), parents[next].begin(), parents[next].end());
            }
        }
    }
}

void declarePredicates(const Expression& section, Domain& domain) {
    for (const Expression& declared : std::span(section.items).subspan(1)) {
        if (declared.head().empty()) {
            refuse(declared);
        }
        Predicate predicate{std::string(declared.head())};
        for (const TypedName& typed : typedNamesIn(std::span(declared.items).subspan(1))) {
            predicate.parameters.push_back(typesOf(typed, domain));
        }
        if (predicate.parameters.size() > maxArity) {
            throw FaultAtLine(declared,
                              concat('"', predicate.name, "\" has more than the limit of ", maxArity, " arguments"));
        }
        if (!domain.predicatesByName.emplace(predicate.name, domain.predicates.size()).second) {
            throw FaultAtLine(declared, concat("the predicate \"", predicate.name, "\" is declared twice"));
        }
        domain.predicates.push_back(std::move(predicate));
    }
}

Domain domainIn(const Expression& definition) {
    const std::span<const Expression> sections = sectionsOf(definition, "domain");
    Domain domain{definition.items[1].items[1].word};
    declareTypes(sections, domain);
    ObjectList constants;
    // Requirements and functions do no harm until they are used, and that is refused where it stands.
    const std::set<std::string_view> others{":types", ":action", ":requirements", ":functions"};
    for (const Expression& section : sections) {
        if (section.head() == ":constants") {
            constants.declare(section, domain);
        } else if (section.head() == ":predicates") {
            declarePredicates(section, domain);
        } else if (!others.contains(section.head())) {
            refuse(section);
        }
    }
    domain.constants = constants.all();
    std::set<std::string> names;
    for (const Expression& section : sections) {
        if (section.head() == ":action" &&
            !names.insert(domain.actions.emplace_back(readAction(section, constants, domain)).name).second) {
            throw FaultAtLine(section, concat("the action \"", domain.actions.back().name, "\" is declared twice"));
        }
    }
    if (domain.actions.empty()) {
        throw FaultAtLine(definition, "the domain has no action");
    }
    return domain;
}

void addInitialFacts(const Expression& section, const Domain& domain, const ObjectList& objects, Problem& problem) {
    for (const Expression& atom : std::span(section.items).subspan(1)) {
        // Numbers can only be costs here, and what is not said to hold is false anyway.
        const bool isCost = atom.head() == "=" && atom.items.size() == 3 && atom.items[1].isList();
        if (isCost || atom.head() == "not") {
            continue;
        }
        Problem::Fact& fact = problem.facts.emplace_back(Problem::Fact{predicateOf(atom, domain)});
        for (const Expression& name : std::span(atom.items).subspan(1)) {
            fact.objects.push_back(objects.indexOf(name));
        }
    }
}

Problem problemIn(const Expression& definition, const Domain& domain) {
    const std::span<const Expression> sections = sectionsOf(definition, "problem");
    // A transcript is a walk and no plan, so goals do not matter.
    const std::set<std::string_view> others{":init", ":domain", ":requirements", ":goal", ":metric", ":length"};
    ObjectList objects(domain.constants);
    for (const Expression& section : sections) {
        if (section.head() == ":objects") {
            objects.declare(section, domain);
        } else if (!others.contains(section.head())) {
            refuse(section);
        }
    }
    Problem problem{.objects = objects.all()};
    for (const Expression& section : sections) {
        if (section.head() == ":init") {
            addInitialFacts(section, domain, objects, problem);
        }
    }
    return problem;
}

/// The word after a file's first "(KEYWORD"; empty if there is none.
std::string nameAfter(const WorldFile& file, std::string_view keyword) {
    const std::vector<std::string> words = wordsOf(replaced(replaced(asciiLower(file.text), "(", " ( "), ")", " "));
    for (std::size_t index = 0; index + 2 < words.size(); ++index) {
        if (words[index] == "(" && words[index + 1] == keyword) {
            return words[index + 2];
        }
    }
    return "";
}

} // namespace

Domain readDomain(const WorldFile& file) {
    try {
        return domainIn(readDefinition(file));
    } catch (const FaultAtLine& fault) {
        throw FileError(file.path, fault.line, fault.what());
    }
}

std::vector<Problem> readProblems(const WorldFiles& files, const Domain& domain) {
    std::vector<Problem> problems;
    for (const WorldFile& file : files.problems) {
        try {
            problems.emplace_back(problemIn(readDefinition(file), domain)).name = file.path.stem().string();
        } catch (const FaultAtLine& fault) {
            throw FileError(file.path, fault.line, fault.what());
        }
    }
    return problems;
}

bool isProblemOf(const WorldFile& file, const WorldFile& domain) {
    const std::string named = nameAfter(file, ":domain");
    return !nameAfter(file, "problem").empty() && (named.empty() || named == nameAfter(domain, "domain"));
}

} // namespace statelens::pddl
