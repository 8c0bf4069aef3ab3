#pragma once

#include "analysis/layer_states.h"
#include "runners/workspace_jobs.h"
#include "widgets/session/reading_question.h"

#include <QObject>
#include <QStringList>

namespace statelens {

class Session;

/// Brings transcripts into the workspace: from files, from generators, or as copies of a corpus.
class Importer : public QObject {
public:
    explicit Importer(Session& session) : session_(session) {}

    void importPaths(const QStringList& paths);
    /// Asks through the session where reading fails. With `asksIfDoubtful` it also asks where reading had to guess.
    void importPath(const QString& path, const ReadOptions& options, bool asksIfDoubtful);
    /// Asks how to read the file even if its content tells.
    void chooseReading(const QString& path);

    /// These two read a world's files, and show them through the session.
    void openWorld(const QString& path);
    void openOwnWorld();
    /// These two keep a copy of the world.
    void generateIn(const WorldFiles& files, std::size_t count, std::uint64_t seed, const TranscriptShape& shape);
    void importInto(const WorldFiles& files, const QString& path);

    /// Unpacks the user's copy if there is none, and asks the session for that workspace.
    void openExample();
    void generateSample();
    void generateBoxes();
    void openTextWorldSample();
    void makeTextWorld(const RecordingOptions& options, bool installs);

    /// Adds a copy of the selected corpus, with splits.
    void splitCorpus(std::uint64_t seed);
    /// Adds a copy of the selected corpus with the states as a layer, and offers a run on that.
    void trainOnLayer(const std::string& layer, std::shared_ptr<const LayerStates> states);
    void removeCorpus(const std::string& id);

private:
    void addCorpus(std::string name, std::function<Corpus(const Task&)> make);
    void showNewCorpus(const std::string& id);

    Session& session_;
};

} // namespace statelens
