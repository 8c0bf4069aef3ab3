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
install(CODE "include([[${CMAKE_CURRENT_BINARY_DIR}/bundle.cmake]])\nbundle_libtorch()")
install(CODE "include([[${CMAKE_CURRENT_BINARY_DIR}/bundle.cmake]])\nbundle_system_libraries()"
    COMPONENT libraries EXCLUDE_FROM_ALL)
