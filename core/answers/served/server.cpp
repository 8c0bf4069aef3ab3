#include "answers/served/server.h"

#include "hub/http.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/process.h"

#include <cstdlib>

namespace statelens {
namespace {

std::string variable(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value != nullptr ? value : "";
}

std::filesystem::path agreementFile(const RunFolder& run, const TrainingSettings& settings) {
    const std::filesystem::path state = variable("XDG_STATE_HOME");
    std::error_code ignored;
    const std::filesystem::path folder =
        std::filesystem::weakly_canonical(std::filesystem::absolute(run.path()) / "run.json", ignored);
    return (state.is_absolute() ? state : std::filesystem::path(variable("HOME")) / ".local/state") /
           "statelens/agreements" /
           sha256(concat(folder.string(), '\n', serverRoot(settings.model), '\n', settings.keyVariable));
}

} // namespace

std::string serverRoot(const std::string& address) {
    std::string root = address.substr(0, address.find_last_not_of('/') + 1);
    for (const std::string_view route : {"/chat/completions", "/completions"}) {
        if (root.ends_with(route)) {
            return root.erase(root.size() - route.size());
        }
    }
    return root.find('/', root.find("://") + 3) == std::string::npos ? root + "/v1" : root;
}

std::string keyVariableInUse(const TrainingSettings& settings) {
    std::vector<std::string> usual{"STATELENS_API_KEY"};
    // Many people keep OpenAI's key in their environment, and somebody else's server must not get it by default.
    const std::string root = serverRoot(settings.model);
    if (root.starts_with("https://api.openai.com/") || isLoopback(root) ||
        root == serverRoot(variable("OPENAI_BASE_URL"))) {
        usual.emplace_back("OPENAI_API_KEY");
    }
    for (const std::string& name : settings.keyVariable == automatic ? usual : std::vector{settings.keyVariable}) {
        if (!trim(variable(name)).empty()) {
            return name;
        }
    }
    return "";
}

std::string describeDestination(const TrainingSettings& settings) {
    const std::string key = keyVariableInUse(settings);
    const bool isInClear = asciiLower(settings.model).starts_with("http://") && !isLoopback(settings.model);
    const std::string keyNote = !key.empty() ? ", with the key in " + key
                                : settings.keyVariable != automatic
                                    ? ", with any key that is put into " + settings.keyVariable
                                    : ", without a key";
    return concat("The prompt and the text of the transcripts go to ", serverRoot(settings.model),
                  settings.servedModel == automatic ? "" : concat(" (model ", settings.servedModel, ")"), keyNote,
                  isInClear ? ", and not encrypted." : ".");
}

std::string describeRequests(const TrainingSettings& settings, std::size_t contexts) {
    const bool imputes = methodNamed(settings.method).imputesExamples;
    return concat(
        "Finding out what the server gives takes about 10 requests, which hold none of your text",
        imputes ? concat(", and imputing about ", 3 * settings.candidates, " for each step of an unannotated example")
                : "",
        ". After that a state takes one request, and so does each sample: about ", contexts, " for the states of ",
        contexts, " contexts, and ", 5 * contexts, " more for their sentences.");
}

void agreeToServer(const RunFolder& run, const TrainingSettings& settings) {
    if (awaitsAgreement(run, settings)) {
        writeFileAtomically(agreementFile(run, settings), concat(std::filesystem::absolute(run.path()).string(), '\n',
                                                                 serverRoot(settings.model), '\n'));
    }
}

bool awaitsAgreement(const RunFolder& run, const TrainingSettings& settings) {
    std::error_code ignored;
    return isServerAddress(settings.model) && !std::filesystem::exists(agreementFile(run, settings), ignored);
}

void requireAgreement(const RunFolder& run, const TrainingSettings& settings) {
    if (awaitsAgreement(run, settings)) {
        throw Error(concat("this run asks a server that you have not agreed to, so nothing was sent. ",
                           describeDestination(settings),
                           " To agree, press Review in the window, or run: statelens-cli run allow ",
                           shellWord(run.path()), " (for a whole study, study allow)"));
    }
}

} // namespace statelens
