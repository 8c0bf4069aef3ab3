#pragma once

#include <string_view>

namespace statelens::bundled {

/// Files of datasets/ that are built into the programs, so that these work wherever they are copied.
std::string_view recorderScript();
std::string_view textWorldRecording();
std::string_view dataSetCatalogue();

} // namespace statelens::bundled
