# Compiler settings, and ff_module(): one folder becomes one static library.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE FF_VERSION="${PROJECT_VERSION}")
# Fused multiply-adds would round differently on different instruction sets.
add_compile_options(-ffp-contract=off -fno-math-errno)
if(FLIPFORGE_SANITIZE)
  add_compile_options(-fsanitize=${FLIPFORGE_SANITIZE} -fno-sanitize-recover=all -g1 -O1 -UNDEBUG)
  add_link_options(-fsanitize=${FLIPFORGE_SANITIZE})
endif()
if(FLIPFORGE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

add_library(ff_warnings INTERFACE)
target_compile_options(ff_warnings INTERFACE -Wall -Wextra -Wshadow -Wstrict-prototypes
  -Wmissing-prototypes -Wformat=2 -Wno-format-nonliteral -Wvla -Wundef -Wwrite-strings
  -Wpointer-arith $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>
  $<$<BOOL:${FLIPFORGE_WERROR}>:-Werror>)

set(FF_ISAS portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND FF_ISAS avx2 avx512)
endif()
set(FF_FLAGS_portable "")
set(FF_FLAGS_avx2 -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt)
set(FF_FLAGS_avx512 ${FF_FLAGS_avx2} -mavx512f -mavx512bw -mavx512vl -mavx512dq -mavx512cd)

# A module sees only its own folder and those of the modules it uses, through one link each.
# FOLDER makes a module of a subfolder, which the module around it then leaves out by WITHOUT.
# Files named *.kernel.c are compiled once for each instruction set (base/isa.h).
function(ff_module name)
  cmake_parse_arguments(ARG "" "FOLDER" "USES;LIBRARIES;WITHOUT" ${ARGN})
  set(folder ${PROJECT_SOURCE_DIR}/${name})
  if(ARG_FOLDER)
    set(folder ${PROJECT_SOURCE_DIR}/${ARG_FOLDER})
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c ${folder}/*.h)
  list(REMOVE_ITEM sources ${PROJECT_SOURCE_DIR}/cli/main.c)
  foreach(subfolder ${ARG_WITHOUT})
    file(GLOB_RECURSE foreign ${folder}/${subfolder}/*)
    list(REMOVE_ITEM sources ${foreign})
  endforeach()
  set(kernels ${sources})
  list(FILTER kernels INCLUDE REGEX "\\.kernel\\.c$")
  list(FILTER sources EXCLUDE REGEX "\\.kernel\\.c$")
  list(TRANSFORM ARG_USES PREPEND ff_)

  set(view ${PROJECT_BINARY_DIR}/modules/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${folder} ${view}/${name} SYMBOLIC)
  add_library(ff_${name} STATIC ${sources})
  set_target_properties(ff_${name} PROPERTIES LINKER_LANGUAGE C)
  target_include_directories(ff_${name} PUBLIC ${view})
  target_link_libraries(ff_${name} PUBLIC ${ARG_USES} ${ARG_LIBRARIES} PRIVATE ff_warnings)

  if(kernels)
    foreach(isa ${FF_ISAS})
      set(target ff_${name}_${isa})
      add_library(${target} OBJECT ${kernels})
      target_include_directories(${target} PRIVATE ${view})
      target_link_libraries(${target} PRIVATE ${ARG_USES} ${ARG_LIBRARIES} ff_warnings)
      target_compile_definitions(${target} PRIVATE FF_ISA_SUFFIX=${isa})
      target_compile_options(${target} PRIVATE ${FF_FLAGS_${isa}})
      if(NOT FLIPFORGE_SANITIZE)
        target_compile_options(${target} PRIVATE -O3)
      endif()
      target_sources(ff_${name} PRIVATE $<TARGET_OBJECTS:${target}>)
    endforeach()
  endif()
  # A module with needs of its own (generated files, optional libraries) states them here.
  include(${folder}/module.cmake OPTIONAL)
endfunction()

# Links all of these modules' code with nothing but the C library, so that any other need of
# theirs fails the build.
function(ff_require_only_libc)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/only_libc.c
       CONTENT "int main(void) { return 0; }\n")
  add_executable(runtime_needs_only_libc ${PROJECT_BINARY_DIR}/generated/only_libc.c)
  set(archives "")
  foreach(name ${ARGN})
    list(APPEND archives $<TARGET_FILE:ff_${name}>)
    add_dependencies(runtime_needs_only_libc ff_${name})
  endforeach()
  if(APPLE)
    set(whole -Wl,-all_load ${archives})
  else()
    set(whole -Wl,--whole-archive ${archives} -Wl,--no-whole-archive)
  endif()
  target_link_libraries(runtime_needs_only_libc PRIVATE ${whole} Threads::Threads m)
endfunction()

# Has a shared library export only the names that begin with flipforge_, and need no library that it
# does not call.
function(ff_export_only_public_names target)
  if(APPLE)
    target_link_options(${target} PRIVATE
      "LINKER:-exported_symbol,_flipforge_*" LINKER:-dead_strip_dylibs)
  else()
    target_link_options(${target} PRIVATE
      LINKER:--version-script=${PROJECT_SOURCE_DIR}/bindings/c/exports.map LINKER:--as-needed)
  endif()
endfunction()
