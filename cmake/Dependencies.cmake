# Where other people's libraries are. The installed package uses this file too.
#
# retake_find(NAME [REQUIRED]) looks for the library's CMake package, and then for its header and
# its library file. Both follow CMAKE_PREFIX_PATH and CMAKE_FIND_ROOT_PATH. It gives:
#
#   RetakeDeps::NAME          a target to link
#   RetakeDeps::NAME_headers  a target with only the include folders
#   RETAKE_NAME_FOUND
#   RETAKE_NAME_FILE          the library's file, if it is known
#   RETAKE_NAME_IS_STATIC     whether that file is an archive
#   RETAKE_NAME_VERSION       the version, if a package gave one

cmake_policy(VERSION 3.21)

if(NOT MSVC)
  set(RETAKE_MATHS_LIBRARY m)
endif()

# The packages and targets are named as the libraries' own builds and vcpkg name them.
set(retake_about_cglm PACKAGE cglm TARGETS cglm::cglm HEADER cglm/cglm.h)
set(retake_about_lz4 PACKAGE lz4 TARGETS lz4::lz4 LZ4::lz4 LZ4::lz4_shared LZ4::lz4_static
    HEADER lz4.h LIBRARY lz4 liblz4)
set(retake_about_jansson PACKAGE jansson TARGETS jansson::jansson HEADER jansson.h LIBRARY jansson)
set(retake_about_zlib PACKAGE ZLIB TARGETS ZLIB::ZLIB HEADER zlib.h LIBRARY z zlib zlibstatic)
set(retake_about_meshoptimizer PACKAGE meshoptimizer TARGETS meshoptimizer::meshoptimizer
    HEADER meshoptimizer.h LIBRARY meshoptimizer)
set(retake_about_assimp PACKAGE assimp TARGETS assimp::assimp VERSION 5.2)
set(retake_about_draco PACKAGE draco TARGETS draco::draco draco::draco_static VERSION 1.5
    HEADER draco/compression/decode.h LIBRARY draco)
set(retake_about_lua HEADER lua.h FOLDERS lua5.4 lua-5.4 lua54 lua
    MATCHES "LUA_VERSION_NUM[ \t]+504" LIBRARY lua5.4 lua-5.4 lua54 lua
    SYSTEM ${RETAKE_MATHS_LIBRARY} ${CMAKE_DL_LIBS})
set(retake_about_mimalloc HEADER mimalloc.h LIBRARY mimalloc)
set(retake_about_sdl2 PACKAGE SDL2 TARGETS SDL2::SDL2 SDL2::SDL2-static HEADER SDL.h FOLDERS SDL2
    LIBRARY SDL2)
set(retake_about_epoxy HEADER epoxy/gl.h LIBRARY epoxy)
set(retake_about_stb HEADER stb_truetype.h FOLDERS stb COMPANIONS stb)
set(retake_about_check PACKAGE check TARGETS Check::check Check::checkShared HEADER check.h
    LIBRARY check_pic check COMPANIONS subunit SYSTEM ${RETAKE_MATHS_LIBRARY})
set(retake_about_mpfr HEADER mpfr.h LIBRARY mpfr COMPANIONS gmp)

# A cross build must not take this machine's libraries.
macro(retake_limit_search)
  if(CMAKE_CROSSCOMPILING)
    list(APPEND CMAKE_FIND_ROOT_PATH ${CMAKE_PREFIX_PATH})
    list(APPEND CMAKE_PREFIX_PATH /)
    foreach(kind INCLUDE LIBRARY PACKAGE)
      if(NOT DEFINED CMAKE_FIND_ROOT_PATH_MODE_${kind})
        set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
      endif()
    endforeach()
  else()
    # PKG_CONFIG_PATH names PREFIX/lib/pkgconfig, so it tells of a prefix without pkg-config.
    cmake_path(CONVERT "$ENV{PKG_CONFIG_PATH}" TO_CMAKE_PATH_LIST prefixes)
    list(TRANSFORM prefixes REPLACE "/(lib|lib64|share)(/[^/]+)?/pkgconfig/?$" "")
    list(APPEND CMAKE_PREFIX_PATH ${prefixes})
  endif()
endmacro()

# The next two set `links`, `includes` and `file` for retake_find, if they find the library.
macro(retake_find_by_package)
  find_package(${about_PACKAGE} CONFIG QUIET)
  set(version ${${about_PACKAGE}_VERSION})
  if(version AND about_VERSION AND version VERSION_LESS about_VERSION)
    set(is_too_old TRUE)
  elseif(${about_PACKAGE}_FOUND)
    foreach(target ${about_TARGETS})
      if(TARGET ${target} AND NOT links)
        set(links ${target})
        set(includes $<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>)
        get_target_property(type ${target} TYPE)
        if(NOT type STREQUAL "INTERFACE_LIBRARY")
          get_target_property(file ${target} LOCATION)
        endif()
      endif()
    endforeach()
  endif()
endmacro()

macro(retake_find_by_files)
  find_path(RETAKE_${name}_INCLUDE_DIR ${about_HEADER} PATH_SUFFIXES ${about_FOLDERS})
  set(includes ${RETAKE_${name}_INCLUDE_DIR})
  if(includes AND about_MATCHES)
    file(STRINGS ${includes}/${about_HEADER} matching_lines REGEX "${about_MATCHES}")
    if(NOT matching_lines)
      message(STATUS "${includes}/${about_HEADER} is of a version that Retake cannot use")
      unset(RETAKE_${name}_INCLUDE_DIR CACHE)
      set(includes "")
    endif()
  endif()
  if(about_LIBRARY)
    find_library(RETAKE_${name}_LIBRARY NAMES ${about_LIBRARY})
    set(file ${RETAKE_${name}_LIBRARY})
    if(NOT file)
      set(includes "")
    endif()
  endif()
  set(links ${file})
  # Some systems build a library with these, and others without.
  foreach(companion ${about_COMPANIONS})
    find_library(RETAKE_${companion}_LIBRARY ${companion})
    if(RETAKE_${companion}_LIBRARY)
      list(APPEND links ${RETAKE_${companion}_LIBRARY})
    endif()
  endforeach()
  list(APPEND links ${about_SYSTEM})
endmacro()

function(retake_find name)
  cmake_parse_arguments(about "" "PACKAGE;VERSION;HEADER;MATCHES"
                        "TARGETS;FOLDERS;LIBRARY;COMPANIONS;SYSTEM" ${retake_about_${name}})
  foreach(result links includes file version is_too_old)
    set(${result} "")
  endforeach()
  retake_limit_search()
  if(about_PACKAGE)
    retake_find_by_package()
  endif()
  if(about_HEADER AND NOT includes AND NOT is_too_old)
    retake_find_by_files()
  endif()

  if(NOT includes)
    if("REQUIRED" IN_LIST ARGN)
      message(FATAL_ERROR "Retake needs ${name}, which was not found. Install it, or add the "
                          "folder that it is installed in to CMAKE_PREFIX_PATH.")
    endif()
    set(RETAKE_${name}_FOUND FALSE PARENT_SCOPE)
    return()
  endif()
  if(NOT TARGET RetakeDeps::${name})
    add_library(RetakeDeps::${name}_headers INTERFACE IMPORTED)
    target_include_directories(RetakeDeps::${name}_headers INTERFACE ${includes})
    add_library(RetakeDeps::${name} INTERFACE IMPORTED)
    target_link_libraries(RetakeDeps::${name} INTERFACE RetakeDeps::${name}_headers ${links})
  endif()
  set(RETAKE_${name}_FOUND TRUE PARENT_SCOPE)
  set(RETAKE_${name}_FILE "${file}" PARENT_SCOPE)
  if(file MATCHES "\\.(a|lib)$" AND NOT file MATCHES "\\.dll\\.a$")
    set(RETAKE_${name}_IS_STATIC TRUE PARENT_SCOPE)
  endif()
  set(RETAKE_${name}_VERSION "${version}" PARENT_SCOPE)
endfunction()
