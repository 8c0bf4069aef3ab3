#pragma once

#include "worlds/pddl/domain.h"
#include "worlds/pddl/sentence_form.h"

namespace statelens::pddl {

/// The ways to say one action or predicate. The first is the plain one.
struct Forms {
    std::vector<SentenceForm> written;
    std::vector<SentenceForm> plain; ///< the same in plainForm()
    bool isHidden = false;           ///< of a predicate that no state words; a reason still has its made-up form

    /// The first that names every parameter, or else null.
    const SentenceForm* complete() const;
};

/// A wording.json, with wordings made from the names of all that it leaves out.
struct Wording {
    /// A fault is a FileError.
    Wording(const WorldFile& file, const Domain& domain);

    /// What texts and facts call an object of a problem.
    const std::string& nameOf(const std::string& spelling) const;
    Json toJson(const Domain& domain, const std::vector<Problem>& problems) const;

    std::vector<Forms> actions; ///< these two are in the domain's order
    std::vector<Forms> predicates;
    std::map<std::string, std::string> objects; ///< by the PDDL name in lower case
    std::map<std::string, std::string, std::less<>> namesByPlainForm;
};

struct Rules {
    explicit Rules(const WorldFiles& files) : domain(readDomain(files.domain)), wording(files.wording, domain) {}

    Domain domain;
    Wording wording;
};

} // namespace statelens::pddl
