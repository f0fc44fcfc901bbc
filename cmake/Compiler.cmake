# Compiler settings for everything in this project.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Same bits from every compiler and build type: no fused or reordered arithmetic.
add_compile_options(-ffp-contract=off -fno-fast-math -fno-math-errno)
add_compile_options(-fno-semantic-interposition)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wstrict-prototypes;-Wvla>")
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # Messages are cut to their buffers on purpose.
  add_compile_options(-Wno-format-truncation)
endif()
if(RETAKE_WERROR)
  add_compile_options(-Werror)
endif()

if(RETAKE_SANITIZE)
  add_compile_options(-fsanitize=${RETAKE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${RETAKE_SANITIZE})
endif()
if(RETAKE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
