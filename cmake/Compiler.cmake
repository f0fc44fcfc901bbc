# Compiler settings for everything in this project.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Same bits from every compiler and build type: no fused or reordered arithmetic.
if(MSVC)
  # Since Visual Studio 2022, /fp:precise fuses nothing. To clang-cl it still allows fusing.
  add_compile_options(/fp:precise /utf-8 /W3)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
  if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
    add_compile_options(/clang:-ffp-contract=off)
  else()
    # The other compilers are not asked to warn of narrowing conversions either.
    add_compile_options(/wd4244 /wd4267 /wd4305 $<$<COMPILE_LANGUAGE:C>:/experimental:c11atomics>)
  endif()
else()
  add_compile_options(-ffp-contract=off -fno-fast-math -fno-math-errno)
  if(NOT APPLE)
    add_compile_options(-fno-semantic-interposition)
  endif()
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                      "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wstrict-prototypes;-Wvla>")
endif()
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # Messages are cut to their buffers on purpose.
  add_compile_options(-Wno-format-truncation)
  # When gcc 12 pairs two doubles in a vector, it drops their rounding to float and back.
  add_compile_options(-fno-tree-slp-vectorize)
endif()
if(RETAKE_WERROR)
  add_compile_options($<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
endif()

if(RETAKE_SANITIZE)
  add_compile_options(-fsanitize=${RETAKE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${RETAKE_SANITIZE})
endif()
if(RETAKE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
