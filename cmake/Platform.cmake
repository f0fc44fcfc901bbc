# The operating system's side of core/platform/platform.h.

set(RETAKE_SYSTEM posix)
if(EMSCRIPTEN)
  include(${CMAKE_CURRENT_LIST_DIR}/Emscripten.cmake)
endif()
# Only that side and the tests see more of the C library than the standard has.
set(RETAKE_SYSTEM_DEFINITIONS _XOPEN_SOURCE=700)
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  # Otherwise glibc's stat and readdir fail on a large file, a high inode number or a late date.
  list(APPEND RETAKE_SYSTEM_DEFINITIONS _FILE_OFFSET_BITS=64 _TIME_BITS=64)
endif()
if(WIN32)
  set(RETAKE_SYSTEM windows)
  # Windows 10 is the oldest that can make a program's code page UTF-8.
  set(RETAKE_SYSTEM_DEFINITIONS _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN)
elseif(APPLE)
  list(APPEND RETAKE_SYSTEM_DEFINITIONS _DARWIN_C_SOURCE)
endif()

# In an rpath, RETAKE_ORIGIN is the folder of the file that holds it. RETAKE_LINKED_BY_HOST is the
# option for a library that takes functions from the program that loads it.
if(APPLE)
  set(RETAKE_ORIGIN @loader_path)
  set(RETAKE_LINKED_BY_HOST LINKER:-undefined,dynamic_lookup)
  # CMake turns rpaths on by itself only when the machine that builds is a Mac.
  set(CMAKE_SHARED_LIBRARY_RUNTIME_C_FLAG -Wl,-rpath,)
elseif(NOT WIN32)
  set(RETAKE_ORIGIN $ORIGIN)
  set(RETAKE_ELF TRUE)
endif()

# retake_use_platform(target threads files ...) compiles those parts of it into the target.
function(retake_use_platform target)
  set(sources "")
  foreach(part ${ARGN})
    set(system ${RETAKE_SYSTEM})
    if(part IN_LIST RETAKE_POSIX_PARTS)
      set(system posix)
    endif()
    list(APPEND sources ${PROJECT_SOURCE_DIR}/core/platform/${system}/${part}.c)
  endforeach()
  target_sources(${target} PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES
                              COMPILE_DEFINITIONS "${RETAKE_SYSTEM_DEFINITIONS}")
endfunction()
