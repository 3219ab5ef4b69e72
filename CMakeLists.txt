cmake_minimum_required(VERSION 3.22)
project(flipforge VERSION 0.3.0 LANGUAGES C
        DESCRIPTION "Self-play training for Othello evaluation functions")

option(FLIPFORGE_WERROR "Treat compiler warnings in the source as errors" OFF)
option(FLIPFORGE_TESTS "Build the tests" ON)
option(FLIPFORGE_FUZZ "Link the fuzz targets with libFuzzer (needs clang)" OFF)
set(FLIPFORGE_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

# Each module names the modules it may include; any other arrow fails the build.
# The runtime: what an engine author takes home.
ff_module(base WITHOUT hdf5 json ranks text LIBRARIES Threads::Threads m)
ff_module(core USES base)
ff_module(eval USES core)
ff_module(search USES eval)
ff_module(engine USES search)
ff_require_only_libc(base core eval search engine)

# The pipeline.
ff_module(hdf5 FOLDER base/hdf5 USES base LIBRARIES HDF5::HDF5)
ff_module(json FOLDER base/json USES base LIBRARIES PkgConfig::JANSSON)
ff_module(ranks FOLDER base/ranks USES base)
ff_module(text FOLDER base/text USES base LIBRARIES ZLIB::ZLIB PkgConfig::ARCHIVE
          ${CSV_LIBRARY} ${UNISTRING_LIBRARY})
ff_module(exchange USES search hdf5 json text LIBRARIES PkgConfig::XXHASH)
ff_module(datasets USES core hdf5 json text LIBRARIES PkgConfig::XXHASH)
ff_module(selfplay USES exchange datasets ranks)
ff_module(train USES exchange datasets LIBRARIES BLAS::BLAS)
ff_module(book USES selfplay engine)
ff_module(arena USES book LIBRARIES PkgConfig::POPT)
ff_module(learn USES selfplay train arena)
ff_module(sweep USES learn)

# The tools.
ff_module(report USES sweep)
ff_module(measure USES train arena)
ff_module(cli USES report measure engine LIBRARIES PkgConfig::POPT)

include(cmake/Exports.cmake)
add_executable(flipforge cli/main.c)
target_link_libraries(flipforge PRIVATE ff_cli ff_warnings)
add_subdirectory(bindings/c)
add_subdirectory(bindings/python)
add_subdirectory(packaging)

if(FLIPFORGE_TESTS)
  enable_testing()
  add_subdirectory(bindings/runtime)
  add_subdirectory(bindings/engine)
  add_subdirectory(bindings/web)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
