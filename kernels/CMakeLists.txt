target_sources(hotplate_core PRIVATE buffer.c module.c passes/test_launch.cu)
hotplate_typed_sources(hotplate_core kernels SOURCES
  fused/cover.c
  fused/fused.cu
  fused/neighbourhoods.c
  fused/share.c
  fused/survey.c
  fused/tiles.c
  ladder/bugs/in-place.cu
  ladder/bugs/no-barrier.cu
  ladder/bugs/short-halo.cu
  ladder/naive.cu
  ladder/rung.cu
  ladder/shared.cu
  ladder/shuffle.cu
  ladder/strided.cu
  ladder/texture.cu
  ladder/thrust.cu
  marching/marching.cu
  passes/blend.cu
  passes/full_rule.cu
  passes/histogram.cu
  passes/measure.cu
  passes/picture.cu
  passes/field.cu
  student.cu)
