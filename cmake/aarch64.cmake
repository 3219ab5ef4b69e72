# Cross-compiles for 64-bit ARM against the Debian packages that scripts/test-arm unpacks.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

cmake_path(SET arm NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build-arm/root)
set(libraries ${arm}/usr/lib/aarch64-linux-gnu)
set(search ${libraries}:${libraries}/openblas-pthread:${arm}/lib/aarch64-linux-gnu)
set(CMAKE_SYSROOT ${arm})
set(CMAKE_LIBRARY_PATH /usr/lib/aarch64-linux-gnu/openblas-pthread
    /usr/lib/aarch64-linux-gnu/hdf5/serial)
set(CMAKE_INCLUDE_PATH /usr/include/hdf5/serial)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${search})
set(ENV{PKG_CONFIG_LIBDIR} ${libraries}/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${arm})
# These would find the host's libraries through its compiler wrappers.
set(HDF5_C_COMPILER_EXECUTABLE "" CACHE FILEPATH "")
set(CMAKE_DISABLE_FIND_PACKAGE_MPI ON)

set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${arm} -E LD_LIBRARY_PATH=${search})
