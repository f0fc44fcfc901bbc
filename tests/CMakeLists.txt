# Every file named *_test.c, *_bench.c or *_scenario.lua is picked up by itself.

if(NOT RETAKE_JANSSON OR NOT RETAKE_ZLIB OR NOT RETAKE_MESHOPT)
  message(FATAL_ERROR "The tests write their own models, so they need Jansson, zlib and meshoptimizer.")
endif()
find_package(Threads REQUIRED)
retake_find(check REQUIRED)
add_compile_definitions(${RETAKE_SYSTEM_DEFINITIONS})

set(RETAKE_SHARED_DIR "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH
    "The folder with models/ and poses/; tests that need them are skipped without it")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(retake_test_support STATIC ${support_sources})
target_include_directories(retake_test_support PUBLIC .)
target_link_libraries(retake_test_support PUBLIC retake_internal RetakeDeps::check
                                                 Threads::Threads)
target_compile_definitions(retake_test_support PUBLIC RETAKE_SHARED_DIR="${RETAKE_SHARED_DIR}"
                                                      RETAKE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# No test may take more than 2 GiB. A sanitizer reserves far more, and so does an emulator.
if(NOT RETAKE_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  set(memory_cap sh -c [[ulimit -d 2097152 && exec "$0" "$@"]])
endif()

# Adds a Check program or a file of scenarios. Either may skip, which run_test.sh makes visible.
function(add_suite name target)
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/support/run_test.sh ${RETAKE_SHARED_DIR}
           ${memory_cap} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${target}> ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  if(EMSCRIPTEN AND NOT target STREQUAL "retake_command")
    retake_run_under_node(${target})
  endif()
endfunction()

file(GLOB_RECURSE core_tests CONFIGURE_DEPENDS core/*_test.c)
if(CMAKE_CROSSCOMPILING)
  # It needs MPFR. On other targets the golden hashes show that the functions have the same bits.
  list(FILTER core_tests EXCLUDE REGEX "/accuracy_test.c$")
endif()
foreach(source ${core_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE retake_test_support)
  add_suite(core/${name} ${name})
endforeach()
if(TARGET accuracy_test)
  retake_find(mpfr REQUIRED)
  target_link_libraries(accuracy_test PRIVATE RetakeDeps::mpfr)
endif()

add_subdirectory(fuzz)

# The example hosts are built here too, for the sanitizers and the linter.
add_executable(c_host ${PROJECT_SOURCE_DIR}/examples/c_host/main.c)
target_link_libraries(c_host PRIVATE retake::io)
add_test(NAME examples/c_host COMMAND c_host)
if(TARGET retake_viewer)
  # scripts/ports/engines.sh runs it.
  add_executable(renderer_host ${PROJECT_SOURCE_DIR}/examples/renderer_host/main.c)
  target_link_libraries(renderer_host PRIVATE retake::io RetakeDeps::sdl2 RetakeDeps::epoxy)
endif()

if(TARGET retake_command)
  add_executable(lua_host ${PROJECT_SOURCE_DIR}/examples/lua_host/main.c)
  target_link_libraries(lua_host PRIVATE retake::lua RetakeDeps::lua)
  target_compile_definitions(lua_host PRIVATE RETAKE_SCRIPTS="${retake_LUA_SCRIPTS}")
  add_test(NAME examples/lua_host COMMAND lua_host ${PROJECT_SOURCE_DIR}/examples/lua_host/scene.lua)

  add_executable(lua_host_test package/lua_host_test.c)
  target_link_libraries(lua_host_test PRIVATE retake_test_support retake_binding_objects
                                              RetakeDeps::lua)
  add_suite(package/lua_host lua_host_test)

  set(system_sources isolate spawn system)
  list(TRANSFORM system_sources REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/lua_bindings/command/\\1.c")
  add_executable(state_test state/state_test.c ${system_sources})
  retake_use_platform(state_test processes program)
  target_link_libraries(state_test PRIVATE retake_test_support retake_binding_objects
                                           RetakeDeps::lua)
  add_suite(state/state_test state_test)
  set_tests_properties(state/state_test PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*_bench.c)
foreach(source ${benchmarks})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE retake_test_support)
endforeach()

if(TARGET retake_command)
  file(GLOB_RECURSE scenarios CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
       *_scenario.lua ${PROJECT_SOURCE_DIR}/examples/*_scenario.lua)
  if(RETAKE_SANITIZE)
    set(time_limit --timeout 600) # Sanitized code runs many times slower.
  endif()
  foreach(path ${scenarios})
    string(REGEX REPLACE "^tests/|\\.lua$" "" name ${path})
    add_suite(${name} retake_command test ${path} ${time_limit})
    set_tests_properties(${name} PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      ENVIRONMENT "RETAKE_SHARED_DIR=${RETAKE_SHARED_DIR};RETAKE_BUILD_DIR=${PROJECT_BINARY_DIR}")
  endforeach()
  # The longest goes first, or the other cores would end by waiting for it.
  set_tests_properties(lua/rewind/random_worlds_scenario PROPERTIES COST 100)
endif()

# What is sanitized cannot be loaded by a stock interpreter, or linked by a plain compiler.
if(TARGET retake_command AND RETAKE_INSTALL AND NOT RETAKE_SANITIZE)
  set(package_tests install hosts interface)
  if(BUILD_SHARED_LIBS)
    list(APPEND package_tests luajit)
  endif()
  foreach(name ${package_tests})
    add_test(NAME package/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/${name}_test.sh
             ${PROJECT_BINARY_DIR})
  endforeach()
endif()

# All headers compile in one file, so no name in them can mean two things.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/*.h
     ${PROJECT_SOURCE_DIR}/lua_bindings/*.h)
set(header_folders ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/core
    ${PROJECT_SOURCE_DIR}/core/include)
foreach(library cglm jansson lz4 assimp lua sdl2 epoxy stb)
  if(TARGET RetakeDeps::${library})
    set(folders $<TARGET_PROPERTY:RetakeDeps::${library}_headers,INTERFACE_INCLUDE_DIRECTORIES>)
    list(APPEND library_folders "$<JOIN:${folders},$<SEMICOLON>-isystem>")
  endif()
endforeach()
list(FILTER headers EXCLUDE REGEX "/core/platform/windows/")
if(NOT RETAKE_ASSIMP)
  list(FILTER headers EXCLUDE REGEX "/core/io/assimp/")
endif()
if(NOT TARGET retake_command)
  list(FILTER headers EXCLUDE REGEX "/lua_bindings/")
elseif(NOT TARGET retake_viewer)
  list(FILTER headers EXCLUDE REGEX "/lua_bindings/viewer/")
endif()
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
string(JOIN "" includes ${headers})
file(CONFIGURE OUTPUT all_headers.c CONTENT "${includes}" @ONLY)
list(TRANSFORM header_folders PREPEND -I)
list(TRANSFORM library_folders PREPEND -isystem)
add_test(NAME structure/all_headers
         COMMAND ${CMAKE_C_COMPILER} -std=c11 -Wall -Wpedantic -Wredundant-decls -Werror
                 -fsyntax-only ${header_folders} ${library_folders} all_headers.c
         COMMAND_EXPAND_LISTS)
