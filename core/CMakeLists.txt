find_package(CURL REQUIRED)
include(StateLensArchive)
find_library(LIBCSV csv REQUIRED)
find_package(OpenMP REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(Pugixml REQUIRED IMPORTED_TARGET pugixml)
pkg_check_modules(SentencePiece REQUIRED IMPORTED_TARGET sentencepiece)
pkg_check_modules(Utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

# Each library may depend only on those above it.
statelens_library(support PUBLIC nlohmann_json::nlohmann_json Threads::Threads PRIVATE OpenSSL::Crypto)
statelens_library(corpus PUBLIC statelens_support)
statelens_library(text PUBLIC statelens_support
    PRIVATE OpenSSL::Crypto PkgConfig::PCRE2 PkgConfig::SentencePiece PkgConfig::Utf8proc)
statelens_library(worlds PUBLIC statelens_corpus PRIVATE statelens_text)
statelens_library(formats PUBLIC statelens_corpus
    PRIVATE statelens_worlds ${LIBCSV} statelens_archive PkgConfig::Pugixml)
statelens_library(models PUBLIC statelens_support PRIVATE LibTorch::LibTorch ${OpenMP_CXX_FLAGS} ${CMAKE_DL_LIBS})
statelens_library(hub PUBLIC statelens_support PRIVATE statelens_models CURL::libcurl)
statelens_library(training PUBLIC statelens_formats statelens_worlds statelens_text statelens_models statelens_hub)
statelens_library(answers PUBLIC statelens_training)
statelens_library(evaluation PUBLIC statelens_answers)
statelens_library(analysis PUBLIC statelens_evaluation)
statelens_library(interpret PUBLIC statelens_analysis)
statelens_library(doctor PUBLIC statelens_models PRIVATE statelens_interpret)
statelens_library(studies PUBLIC statelens_evaluation)
statelens_library(workspace PUBLIC statelens_interpret statelens_studies)
statelens_library(example PUBLIC statelens_workspace PRIVATE statelens_archive)
statelens_library(runners PUBLIC statelens_workspace statelens_doctor)

target_compile_definitions(statelens_support PRIVATE STATELENS_VERSION="${PROJECT_VERSION}")
file(GLOB_RECURSE resources ${PROJECT_SOURCE_DIR}/resources/prompts.json ${PROJECT_SOURCE_DIR}/resources/worlds/*)
file(GLOB_RECURSE bundled ${PROJECT_SOURCE_DIR}/datasets/*.*)
set_source_files_properties(answers/prompted/usual_prompts.cpp worlds/blocks_world.cpp workspace/bundled.cpp example/example.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS STATELENS_ROOT="${PROJECT_SOURCE_DIR}" OBJECT_DEPENDS "${bundled};${resources}")

foreach(library hub answers interpret doctor studies workspace example runners)
    statelens_optimise_lightly(statelens_${library})
endforeach()
# By flag and not by path, since the wheel brings its own libgomp, and both must be the one that is loaded.
target_compile_options(statelens_models PRIVATE ${OpenMP_CXX_FLAGS})
# LibTorch's error messages quote the path of their source file, and a package should not name its builder's folders.
target_compile_options(statelens_models PRIVATE
    -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/= -fmacro-prefix-map=${LibTorch_INCLUDE_DIR}/=)

set(kernel_options -ffp-contract=fast -fno-math-errno)
set_source_files_properties(models/cpu/avx512.cpp models/cpu/avx2.cpp models/cpu/baseline.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${kernel_options}")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    set_property(SOURCE models/cpu/avx512.cpp APPEND PROPERTY COMPILE_OPTIONS -march=x86-64-v4)
    set_property(SOURCE models/cpu/avx2.cpp APPEND PROPERTY COMPILE_OPTIONS -march=x86-64-v3)
endif()
