if(STATELENS_WINDOW)
    add_subdirectory(window)
endif()
