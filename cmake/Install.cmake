# Everything that is installed. It all finds its parts by relative paths, so it may be moved.

include(CMakePackageConfigHelpers)

# Lets a target that is installed in `folder` open the Draco module.
function(retake_reach_draco target folder)
  if(RETAKE_DRACO)
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
    cmake_path(ABSOLUTE_PATH draco_dir BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
    file(RELATIVE_PATH way ${folder} ${draco_dir})
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${RETAKE_ORIGIN}/${way})
  endif()
endfunction()

function(retake_install_lua module_dir script_dir)
  retake_reach_draco(retake_command ${CMAKE_INSTALL_BINDIR})
  retake_reach_draco(retake_module ${module_dir}/retake)
  install(TARGETS retake_command)
  install(TARGETS retake_module DESTINATION ${module_dir}/retake)
  if(TARGET retake_viewer)
    install(TARGETS retake_viewer DESTINATION ${module_dir}/retake)
  endif()
  install(DIRECTORY scripts/retake DESTINATION ${script_dir})
endfunction()

function(retake_install_pkg_config pc_name pc_description pc_requires pc_libs)
  set(pc_variables ${ARGN})
  file(RELATIVE_PATH libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
  file(RELATIVE_PATH includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY
             ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE prefix_from_pc)
  configure_file(cmake/retake.pc.in package/${pc_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${pc_name}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

function(retake_install_cmake_package)
  set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/retake)
  configure_package_config_file(cmake/retake-config.cmake.in package/retake-config.cmake
                                INSTALL_DESTINATION ${folder} PATH_VARS RETAKE_LUA_SCRIPT_DIR)
  write_basic_package_version_file(package/retake-config-version.cmake
                                   COMPATIBILITY AnyNewerVersion)
  install(EXPORT retake-targets NAMESPACE retake:: DESTINATION ${folder})
  install(FILES ${PROJECT_BINARY_DIR}/package/retake-config.cmake
                ${PROJECT_BINARY_DIR}/package/retake-config-version.cmake
                cmake/Dependencies.cmake DESTINATION ${folder})
endfunction()

install(FILES ${PROJECT_BINARY_DIR}/share/retake/runtime.html DESTINATION share/retake OPTIONAL)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/retake)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(draco_dir ${CMAKE_INSTALL_LIBDIR})
if(RETAKE_ROCK)
  set(draco_dir lib/retake)
endif()
if(RETAKE_DRACO)
  install(TARGETS retake_draco DESTINATION ${draco_dir})
endif()

if(RETAKE_ROCK)
  # LuaRocks moves lib, lua and bin to where the command expects them.
  retake_install_lua(lib lua)
  return()
endif()

# A static library leaves what it needs for its user to link.
if(NOT BUILD_SHARED_LIBS)
  set(core_requires liblz4)
  set(core_libs "-lm -pthread")
  set(linked_libraries lz4)
  if(CMAKE_DL_LIBS)
    set(io_libs -l${CMAKE_DL_LIBS})
  endif()
  foreach(library jansson zlib)
    string(TOUPPER ${library} option)
    if(RETAKE_${option})
      list(APPEND linked_libraries ${library})
      string(APPEND io_requires " ${library}")
    endif()
  endforeach()
  if(RETAKE_MESHOPT AND RETAKE_meshoptimizer_IS_STATIC)
    list(APPEND linked_libraries meshoptimizer)
    string(APPEND io_libs " -lmeshoptimizer")
  endif()
  set(lua_requires retake-io)
endif()

install(TARGETS retake retake_io EXPORT retake-targets)
install(DIRECTORY core/include/retake TYPE INCLUDE)
if(BUILD_SHARED_LIBS)
  install(FILES lua_bindings/luajit/retake_ffi.lua DESTINATION ${CMAKE_INSTALL_DATADIR}/lua/5.1)
endif()
retake_install_cmake_package()
retake_install_pkg_config(retake "${PROJECT_DESCRIPTION}" "${core_requires}"
                          "-lretake ${core_libs}")
retake_install_pkg_config(retake-io "Models and takes from files, for Retake"
                          "retake${io_requires}" "-lretake_io ${io_libs}")

if(RETAKE_LUA)
  retake_install_lua(${RETAKE_LUA_MODULE_DIR} ${RETAKE_LUA_SCRIPT_DIR})
  retake_reach_draco(retake_lua ${CMAKE_INSTALL_LIBDIR})
  install(TARGETS retake_lua EXPORT retake-targets)
  retake_install_pkg_config(retake-lua "Retake for hosts that embed Lua 5.4" "${lua_requires}"
                            -lretake_lua "scripts=\${prefix}/${RETAKE_LUA_SCRIPT_DIR}")
endif()
