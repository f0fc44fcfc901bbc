rockspec_format = "3.0"
package = "retake"
version = "dev-1"

-- `luarocks make` builds the checkout that it is run in. For `luarocks build`, give a clone's URL.
source = { url = "git+file://." }

description = {
  summary = "Virtual cameras, animator controllers, sequences and time rewind for games",
  detailed = "The module and the retake command. It needs the `build` packages of "
    .. "scripts/packages.txt.",
  license = "MIT",
}

supported_platforms = { "linux" }
dependencies = { "lua >= 5.4, < 5.5" }

build = {
  type = "cmake",
  variables = {
    CMAKE_INSTALL_PREFIX = "$(PREFIX)",
    BUILD_SHARED_LIBS = "OFF",
    RETAKE_ROCK = "ON",
  },
}
