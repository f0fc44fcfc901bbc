cmake_minimum_required(VERSION 3.21)
project(lua_host LANGUAGES C)

if(NOT TARGET retake::lua)
  find_package(retake 0.1 REQUIRED COMPONENTS lua)
endif()
find_package(Lua 5.4 EXACT REQUIRED)

add_executable(lua_host main.c)
target_link_libraries(lua_host PRIVATE retake::lua ${LUA_LIBRARIES})
target_include_directories(lua_host SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_compile_definitions(lua_host PRIVATE RETAKE_SCRIPTS="${retake_LUA_SCRIPTS}")
