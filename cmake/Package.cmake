# `cpack` in the build folder makes a Debian package.

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The Retake authors")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_PACKAGE_DESCRIPTION "A C library, a module for Lua 5.4, and the retake command.")

# dpkg-shlibdeps cannot see what is opened at run time.
if(RETAKE_MESHOPT)
  list(APPEND opened_packages libmeshoptimizer2d)
endif()
if(RETAKE_ASSIMP)
  list(APPEND opened_packages libassimp5)
endif()
list(JOIN opened_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
if(TARGET retake_viewer)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
      "libegl1, libegl-mesa0, libgl1, libgl1-mesa-dri, fonts-dejavu-core, fonts-droid-fallback")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
endif()

include(CPack)
