# NAME_replay runs a target's seeds and the inputs in found/NAME, which once broke it, as a test.
# NAME_fuzz is the same target under libFuzzer; scripts/fuzz.sh builds and runs those.

set(gltf_libraries RetakeDeps::meshoptimizer)
set(gltf_sources gltf_seeds.c model.c)
set(fbx_sources model.c)
set(bvh_sources model.c)

add_custom_target(fuzz_targets)

foreach(name bvh condition fbx gltf save take timecode)
  add_library(${name}_target OBJECT ${name}_fuzz.c fuzz.c ${${name}_sources})
  target_link_libraries(${name}_target PUBLIC retake_test_support ${${name}_libraries})

  add_executable(${name}_replay replay.c)
  target_link_libraries(${name}_replay PRIVATE ${name}_target)
  file(GLOB found CONFIGURE_DEPENDS found/${name}/*)
  add_test(NAME fuzz/${name} COMMAND ${name}_replay ${found})

  if(RETAKE_FUZZ)
    add_executable(${name}_fuzz)
    target_link_libraries(${name}_fuzz PRIVATE ${name}_target)
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzz_targets ${name}_fuzz ${name}_replay)
  endif()
endforeach()

# In every build, so that it is always compiled and linted.
add_library(gltf_mutator OBJECT gltf_mutator.c)
target_link_libraries(gltf_mutator PRIVATE retake_test_support)
if(RETAKE_FUZZ)
  target_link_libraries(gltf_fuzz PRIVATE gltf_mutator)
endif()
