find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without this sloppiness ccache skips every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        env CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE_PROGRAM})
endif()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${STATELENS_WERROR}>:-Werror>)

# This warning fires wherever a function is given a temporary and returns a reference to something else.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    add_compile_options(-Wno-dangling-reference)
endif()

if(STATELENS_SANITIZE)
    string(REPLACE "fuzzer" "fuzzer-no-link" sanitizers ${STATELENS_SANITIZE})
    # LibTorch's classes come without the type information that the check of virtual calls reads.
    add_compile_options(-fsanitize=${sanitizers} -fno-sanitize=vptr -fno-sanitize-recover=all -O1 -g1 -D_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=${sanitizers} -fno-sanitize=vptr)
endif()

# Most of a file's compile time goes into headers and templates that its neighbours use too. The files of a target are
# therefore one unit, in which their local names must differ.
function(statelens_compile_together target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${STATELENS_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# For code that waits for the disk, the network, a model or the user, where slower optimisations would gain nothing. At
# this level GCC wrongly warns of empty std::optional values.
function(statelens_optimise_lightly target)
    target_compile_options(${target} PRIVATE -O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endfunction()

# Makes the library statelens_NAME from the folder NAME under the current one. Its headers are included as
# "NAME/file.h" through a link that only its dependants can see, so an include against the layering does not compile.
function(statelens_library name)
    cmake_parse_arguments(ARG "" "FOLDER" "PUBLIC;PRIVATE" ${ARGN})
    if(NOT ARG_FOLDER)
        set(ARG_FOLDER ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    endif()
    set(include_root ${PROJECT_BINARY_DIR}/include/statelens_${name})
    file(MAKE_DIRECTORY ${include_root})
    file(CREATE_LINK ${ARG_FOLDER} ${include_root}/${name} SYMBOLIC)

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARG_FOLDER}/*.cpp ${ARG_FOLDER}/*.h)
    add_library(statelens_${name} STATIC ${sources})
    set_target_properties(statelens_${name} PROPERTIES LINKER_LANGUAGE CXX)
    statelens_compile_together(statelens_${name})
    target_include_directories(statelens_${name} PUBLIC ${include_root})
    target_link_libraries(statelens_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()
