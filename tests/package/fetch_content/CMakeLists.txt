# A game that takes Retake in with FetchContent, from the folder RETAKE_CHECKOUT.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

include(FetchContent)
FetchContent_Declare(retake SOURCE_DIR ${RETAKE_CHECKOUT})
FetchContent_MakeAvailable(retake)

add_subdirectory(${retake_SOURCE_DIR}/examples/c_host c_host)
add_subdirectory(${retake_SOURCE_DIR}/examples/lua_host lua_host)
