# Defines statelens_archive, which links libarchive.
#
# The shared libarchive needs libxml2, for a format that StateLens does not read, and that brings 33 MB of ICU. So the thin
# package, which carries its libraries, links the static one and gets only the readers that are used. The other programs
# keep the shared one, which the system updates.

find_package(LibArchive REQUIRED)

pkg_check_modules(Archive QUIET libarchive)
set(archive_needs ${Archive_STATIC_LIBRARIES})
list(REMOVE_ITEM archive_needs archive xml2)

add_library(statelens_thin_archive INTERFACE)
set(archive_files "")
foreach(name libarchive.a ${archive_needs})
    find_library(ARCHIVE_LIBRARY_${name} ${name})
    if(NOT ARCHIVE_LIBRARY_${name})
        message(STATUS "The library ${name} was not found, so the thin package takes the shared libarchive and is larger.")
        set(archive_files LibArchive::LibArchive)
        break()
    endif()
    list(APPEND archive_files ${ARCHIVE_LIBRARY_${name}})
endforeach()
target_link_libraries(statelens_thin_archive INTERFACE ${archive_files})

add_library(statelens_archive INTERFACE)
target_include_directories(statelens_archive SYSTEM INTERFACE ${LibArchive_INCLUDE_DIRS})
target_link_libraries(statelens_archive INTERFACE
    $<IF:$<STREQUAL:$<TARGET_PROPERTY:NAME>,statelens-thin>,statelens_thin_archive,LibArchive::LibArchive>)
