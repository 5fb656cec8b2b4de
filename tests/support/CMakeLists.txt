add_library(hotplate_testing STATIC backend.c cut_plate.c full_plate.c random_plate.c testing.c
  thread_peers.c)
target_include_directories(hotplate_testing PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(hotplate_testing PUBLIC hotplate_core PkgConfig::CMOCKA)
