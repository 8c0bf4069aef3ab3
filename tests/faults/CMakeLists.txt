# Preloaded by tests/cli/test_faults.py, and linked into the window's fault test.
add_library(statelens_failing_disk SHARED failing_disk.cpp)
target_link_libraries(statelens_failing_disk PRIVATE ${CMAKE_DL_LIBS})
