cmake_minimum_required(VERSION 3.21)
project(retake VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Virtual cameras, animator controllers, sequences and time rewind for games")

# The soname rises once in each release that changes the size of a public struct. It is apart from
# the project's version, so that a host's find_package(retake 0.1) goes on working.
set(RETAKE_SOVERSION 1)
set(RETAKE_LIBRARY_VERSION ${RETAKE_SOVERSION}.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH})

option(BUILD_SHARED_LIBS "Build libretake as a shared library" ${PROJECT_IS_TOP_LEVEL})
option(RETAKE_INSTALL "Add the rules for `cmake --install`" ${PROJECT_IS_TOP_LEVEL})
option(RETAKE_ROCK "Install as LuaRocks expects, without the C libraries" OFF)
option(RETAKE_TESTS "Build the tests and benchmarks" OFF)
option(RETAKE_FUZZ "Link the fuzz targets of the tests with libFuzzer; needs Clang" OFF)
option(RETAKE_WERROR "Treat compiler warnings as errors" OFF)
set(RETAKE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(RETAKE_LUA_MODULE_DIR lib/lua/5.4 CACHE STRING "Where retake/core.so is installed")
set(RETAKE_LUA_SCRIPT_DIR share/lua/5.4 CACHE STRING "Where retake/*.lua are installed")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/LoadedLibraries.cmake)
include(cmake/Platform.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Features.cmake)

# The build folder is laid out as an installation is, so the command finds its modules in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(RETAKE_DRACO)
  retake_find_draco_module_from_all_targets()
endif()

add_subdirectory(core)
if(RETAKE_LUA)
  add_subdirectory(lua_bindings)
endif()
if(RETAKE_INSTALL)
  include(cmake/Install.cmake)
endif()
if(RETAKE_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()
if(RETAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
