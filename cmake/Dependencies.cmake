find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
# H5Pset_file_locking came with 1.10.7 and 1.12.1.
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
if(HDF5_VERSION VERSION_EQUAL 1.12.0)
  message(FATAL_ERROR "HDF5 1.12.0 lacks H5Pset_file_locking; use 1.12.1 or later")
endif()

# Fedora calls the pthread build openblasp, and keeps its cblas.h in a folder of its own.
find_library(OPENBLAS_LIBRARY NAMES openblasp openblas REQUIRED)
find_path(OPENBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas openblas-pthread REQUIRED)
add_library(BLAS::BLAS INTERFACE IMPORTED)
target_link_libraries(BLAS::BLAS INTERFACE ${OPENBLAS_LIBRARY})
target_include_directories(BLAS::BLAS INTERFACE ${OPENBLAS_INCLUDE_DIR})

find_package(PkgConfig REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(POPT REQUIRED IMPORTED_TARGET popt)
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)
# These two come without a file for pkg-config.
find_library(CSV_LIBRARY csv REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)
