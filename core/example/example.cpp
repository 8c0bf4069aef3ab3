#include "example/example.h"

#include "support/embedding.h"
#include "support/files.h"
#include "workspace/layout.h"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include <memory>

namespace statelens {
namespace fs = std::filesystem;

BUNDLE(exampleArchive, "datasets/example.tar.xz")

namespace {

void extractInto(const fs::path& folder, const Task& task) {
    const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(), archive_read_free);
    const auto check = [&](int status) {
        if (status < ARCHIVE_OK) {
            throw FileError(folder, concat("the example cannot be unpacked: ", archive_error_string(reader.get())));
        }
        return status;
    };
    const std::string_view bytes = exampleArchive();
    check(archive_read_support_filter_xz(reader.get()));
    check(archive_read_support_format_tar(reader.get()));
    check(archive_read_open_memory(reader.get(), bytes.data(), bytes.size()));
    for (archive_entry* entry = nullptr; check(archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
        throwIfStopped(task.stop);
        archive_entry_copy_pathname(entry, (folder / archive_entry_pathname(entry)).c_str());
        check(archive_read_extract(reader.get(), entry, 0));
    }
}

/// The first study's figures, and side by side the runs that write both states and text.
WindowState firstView(const Catalogue& catalogue) {
    const StudyPlan& plan = catalogue.studies.at(0).report.plan;
    WindowState view{.selection = {.corpus = Workspace::testCorpusId(plan), .step = 3, .study = plan.name},
                     .page = "Results"};
    for (const RunEntry& run : catalogue.runs) {
        if (run.record && run.canAnswer() && run.record->abilities.states && run.record->abilities.writesText) {
            view.selection.shownRuns.push_back(run.id);
            view.selection.run = view.selection.shownRuns.front();
        }
    }
    return view;
}

} // namespace

void unpackExample(const Workspace& workspace, const Task& task) {
    const fs::path& folder = workspace.folder();
    if (layout::isThere(folder / "example.txt")) {
        return;
    }
    if (layout::isThere(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
        throw FileError(folder, "holds other files; the example needs a new or empty folder");
    }
    // It takes its name only once it is whole.
    const Workspace partial(concat(folder.string(), ".partial-", gettid()));
    try {
        createFolders(partial.folder());
        extractInto(partial.folder(), task);
        partial.writeWindowState(firstView(partial.catalogue()));
        fs::rename(partial.folder(), folder);
    } catch (const std::exception&) {
        removeAll(partial.folder());
        throw;
    }
}

} // namespace statelens
