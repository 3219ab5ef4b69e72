# Builds by itself against an installed flipforge, and as a part of flipforge's own build.
cmake_minimum_required(VERSION 3.22)
project(flipforge_example LANGUAGES C)

if(NOT TARGET flipforge::flipforge)
  find_package(flipforge 0.1 REQUIRED)
endif()
add_executable(play_out play_out.c)
target_link_libraries(play_out PRIVATE flipforge::flipforge)
