cmake_minimum_required(VERSION 3.22)
project(flipforge VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Self-play training for Othello evaluation functions")

option(FLIPFORGE_WERROR "Treat compiler warnings in the source as errors" OFF)
option(FLIPFORGE_TESTS "Build the tests" ON)
option(FLIPFORGE_FUZZ "Link the fuzz targets with libFuzzer (needs clang)" OFF)
set(FLIPFORGE_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

# Each module names the modules it may include; any other arrow fails the build.
ff_module(base LIBRARIES Threads::Threads m HDF5::HDF5 PkgConfig::XXHASH ZLIB::ZLIB)
ff_module(core USES base)
ff_module(eval USES core LIBRARIES PkgConfig::JANSSON)
ff_module(search USES eval)
ff_module(datasets USES core LIBRARIES PkgConfig::JANSSON)
ff_module(selfplay USES search datasets)
ff_module(train USES eval datasets LIBRARIES BLAS::BLAS)
ff_module(engine USES search)
ff_module(arena USES search)
ff_module(learn USES selfplay train arena LIBRARIES PkgConfig::INIH)
ff_module(cli USES learn engine LIBRARIES PkgConfig::POPT)

add_executable(flipforge cli/main.c)
target_link_libraries(flipforge PRIVATE ff_cli ff_warnings)
add_subdirectory(api)
add_subdirectory(packaging)

if(FLIPFORGE_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
