set(data ${CMAKE_INSTALL_DATADIR})
set(licences ${data}/doc/statelens/licences)

add_custom_command(OUTPUT statelens-cli.1 statelens-cli.bash DEPENDS statelens-cli
    COMMAND statelens-cli documentation man > statelens-cli.1
    COMMAND statelens-cli documentation bash > statelens-cli.bash)
add_custom_target(programs ALL DEPENDS statelens-cli.1 statelens-cli.bash)

function(install_program name)
    install(TARGETS ${name})
    install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR}/${name}\"
        NEW_RPATH [[${installed_rpath}]])")
endfunction()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
install_program(statelens-cli)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/statelens-cli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/statelens-cli.bash DESTINATION ${data}/bash-completion/completions
    RENAME statelens-cli)
install(FILES ../README.md DESTINATION ${data}/doc/statelens)
install(FILES ../LICENSE DESTINATION ${data}/doc/statelens RENAME copyright)
install(DIRECTORY ../docs DESTINATION ${data}/doc/statelens)

set(programs $<TARGET_FILE:statelens-cli>)
if(STATELENS_WINDOW)
    list(APPEND programs $<TARGET_FILE:statelens>)
    add_dependencies(programs statelens)
    install_program(statelens)
    install(FILES statelens.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES org.statelens.StateLens.desktop DESTINATION ${data}/applications)
    install(FILES org.statelens.StateLens.metainfo.xml DESTINATION ${data}/metainfo)
    install(FILES org.statelens.StateLens.svg DESTINATION ${data}/icons/hicolor/scalable/apps)

    find_package(Qt6 REQUIRED COMPONENTS Core)
    file(GLOB qt_plugins ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}/platforms/libq[xo]*.so)
    install(FILES ${qt_plugins} DESTINATION lib/statelens/platforms COMPONENT libraries EXCLUDE_FROM_ALL)
    install(FILES qt.conf DESTINATION ${CMAKE_INSTALL_BINDIR} COMPONENT libraries EXCLUDE_FROM_ALL)
endif()

configure_file(bundle.cmake.in bundle.configured @ONLY)
file(GENERATE OUTPUT bundle.cmake INPUT ${CMAKE_CURRENT_BINARY_DIR}/bundle.configured)

string(REGEX MATCH "^[0-9]+\\.[0-9]+" LibTorch_SERIES ${LibTorch_VERSION})
configure_file(thin/statelens-cli.in ${thin_folder}/bin/statelens-cli @ONLY)
configure_file(thin/time_transformers.py ${thin_folder}/share/statelens/time_transformers.py COPYONLY)
configure_file(../LICENSE ${thin_folder}/share/doc/statelens/copyright COPYONLY)
configure_file(../docs/gpu.md ${thin_folder}/share/doc/statelens/gpu.md COPYONLY)
add_custom_command(OUTPUT ${thin_folder}/package-id
    DEPENDS statelens-thin ${thin_folder}/bin/statelens-cli ${CMAKE_CURRENT_BINARY_DIR}/bundle.cmake
    COMMAND ${CMAKE_COMMAND} -DCMAKE_INSTALL_PREFIX=${thin_folder} -DTHIN=ON -P bundle.cmake)
add_custom_target(thin DEPENDS ${thin_folder}/package-id)
add_dependencies(programs thin)
install(DIRECTORY ${thin_folder} DESTINATION lib/statelens USE_SOURCE_PERMISSIONS)
install(PROGRAMS thin/time_transformers.py DESTINATION ${data}/statelens)

install(CODE "include([[${CMAKE_CURRENT_BINARY_DIR}/bundle.cmake]])\nbundle_libtorch()")
install(CODE "include([[${CMAKE_CURRENT_BINARY_DIR}/bundle.cmake]])\nbundle_system_libraries()"
    COMPONENT libraries EXCLUDE_FROM_ALL)
