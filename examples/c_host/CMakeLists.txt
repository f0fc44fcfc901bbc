cmake_minimum_required(VERSION 3.21)
project(c_host LANGUAGES C)

if(NOT TARGET retake::retake)
  find_package(retake 0.1 REQUIRED)
endif()

add_executable(c_host main.c)
target_link_libraries(c_host PRIVATE retake::retake retake::io)
