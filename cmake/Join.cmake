# A script that joins sources into OUTPUT, one file of C: first KERNELS, which each instruction set
# compiles anew, then OTHERS. Each of the project's headers takes the place of its first #include.
# Files that are joined must not share a private name.
cmake_minimum_required(VERSION 3.22)

function(append path)
  get_property(present GLOBAL PROPERTY joined_${path})
  if(present AND NOT path MATCHES "\\.def$") # a table may be read many times
    return()
  endif()
  set_property(GLOBAL PROPERTY joined_${path} TRUE)
  file(READ ${path} text)
  string(REPLACE "#pragma once\n" "" text "\n/* ======== ${path} ======== */\n${text}")
  while(text MATCHES "\n#include \"([^\"]+/[^\"]+)\"[^\n]*")
    set(header ${CMAKE_MATCH_1})
    string(FIND "${text}" "${CMAKE_MATCH_0}" start)
    string(LENGTH "${CMAKE_MATCH_0}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${text}" 0 ${start} before)
    string(SUBSTRING "${text}" ${end} -1 text)
    file(APPEND ${OUTPUT} "${before}")
    append(${header})
  endwhile()
  file(APPEND ${OUTPUT} "${text}")
endfunction()

get_filename_component(name ${OUTPUT} NAME_WE)
file(READ LICENSE license)
file(WRITE ${OUTPUT} "/* Sources of flipforge ${VERSION}, joined into one file. "
     "${name}.h is their interface.\n\n${license}*/\n#define FF_VERSION \"${VERSION}\"\n")
foreach(path ${KERNELS})
  append(${path})
endforeach()
file(APPEND ${OUTPUT} "\n#ifndef FF_KERNELS_ONLY\n")
foreach(path ${OTHERS})
  append(${path})
endforeach()
file(APPEND ${OUTPUT} "#endif\n")
