add_library(fuzz_targets STATIC
  round_trip.c rule_runs.c sample_ops.c seeds.c session.c targets.c)
target_link_libraries(fuzz_targets PUBLIC test_support)

add_executable(fuzz_replay replay.c)
target_link_libraries(fuzz_replay PRIVATE fuzz_targets)
add_test(NAME fuzz_replay COMMAND fuzz_replay WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# `./dev fuzz` builds these two, with the `fuzz` preset.
add_executable(fuzz_seeds EXCLUDE_FROM_ALL write_seeds.c)
target_link_libraries(fuzz_seeds PRIVATE fuzz_targets)
add_executable(fuzzer EXCLUDE_FROM_ALL libfuzzer.c)
target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)
