find_package(CLI11 2.1 REQUIRED)

add_library(statelens_short_spins OBJECT short_spins.cpp)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp cli/*.h)
add_executable(statelens-cli ${cli_sources})
target_link_libraries(statelens-cli PRIVATE statelens_short_spins statelens_runners CLI11::CLI11)

target_precompile_headers(statelens-cli PRIVATE <nlohmann/json.hpp> <filesystem> <functional> <thread>)

if(STATELENS_WINDOW)
    add_subdirectory(window)
endif()
