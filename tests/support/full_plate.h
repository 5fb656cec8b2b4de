/* Plates that need the full rule, with wide areas of one kind for a fast kernel's shortcuts. */
#pragma once

#include "support/random_plate.h"

enum { TEST_FULL_PLATES = 8 };

/* As test_plate_start. The seed chooses the terms, so `features` is not used. */
hp_sim *test_full_plate_start(const test_plate *plate, const hp_sim_options *options);
