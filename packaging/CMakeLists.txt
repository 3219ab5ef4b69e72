# What `cmake --install` installs, and the .deb that `cpack` makes of it. The tree can be moved.
include(CMakePackageConfigHelpers)
set(here ${CMAKE_CURRENT_BINARY_DIR})
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/flipforge)

install(TARGETS flipforge)
install(TARGETS ff_bindings EXPORT flipforge INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ../include/flipforge.h TYPE INCLUDE)
install(DIRECTORY ../weights ../models DESTINATION share/flipforge)

# The manual's folder is laid out as a checkout is, so that its links and paths hold there too.
set(doc ${CMAKE_INSTALL_DOCDIR})
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION ${doc})
install(FILES ../LICENSE DESTINATION ${doc} RENAME copyright)
install(DIRECTORY ../docs ../examples ../include DESTINATION ${doc} USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)
install(PROGRAMS ../scripts/benchmark.py ../scripts/check_export.py DESTINATION ${doc}/scripts)
install(DIRECTORY ../scripts/benchmarks DESTINATION ${doc}/scripts PATTERN __pycache__ EXCLUDE)
file(RELATIVE_PATH doc_to_data ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_PREFIX}/share/flipforge)
foreach(folder weights models)
  file(CREATE_LINK ${doc_to_data}/${folder} ${here}/${folder} SYMBOLIC)
  install(FILES ${here}/${folder} DESTINATION ${doc})
endforeach()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_custom_command(OUTPUT flipforge.1.gz flipforge.bash VERBATIM
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/from_help.sh ${here}
            ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:flipforge>
    DEPENDS flipforge from_help.sh man.awk man_head.roff man_tail.roff completion.awk completion.sh)
  add_custom_target(manual ALL DEPENDS flipforge.1.gz flipforge.bash)
  install(FILES ${here}/flipforge.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${here}/flipforge.bash RENAME flipforge
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

install(EXPORT flipforge NAMESPACE flipforge:: FILE flipforgeConfig.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(flipforgeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${here}/flipforgeConfigVersion.cmake DESTINATION ${package_folder})

set(pc_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_prefix ${pc_folder} ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH pc_to_include ${pc_folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(flipforge.pc.in flipforge.pc @ONLY)
install(FILES ${here}/flipforge.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The flipforge project" CACHE STRING "Maintainer field of the .deb")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Learns Othello evaluators from the rules alone, compares them in matches, and
exports them to other engines. Includes libflipforge and its header.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# Of Debian's three OpenBLAS variants, only this one gives concurrent callers repeatable results.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libopenblas0-pthread)
include(CPack)
