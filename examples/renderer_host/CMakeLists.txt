cmake_minimum_required(VERSION 3.21)
project(renderer_host LANGUAGES C)

if(NOT TARGET retake::retake)
  find_package(retake 0.1 REQUIRED)
endif()
find_package(SDL2 CONFIG REQUIRED)
find_path(EPOXY_INCLUDE_DIR epoxy/gl.h REQUIRED)
find_library(EPOXY_LIBRARY epoxy REQUIRED)

add_executable(renderer_host main.c)
target_include_directories(renderer_host PRIVATE ${EPOXY_INCLUDE_DIR})
target_link_libraries(renderer_host PRIVATE retake::retake retake::io SDL2::SDL2 ${EPOXY_LIBRARY})
