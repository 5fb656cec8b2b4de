/* Switching a plate's thermostats. Each decides just before a step, from the field as it then is.
 * So a step has one power throughout, and a replay of the same steps switches at the same ones. */
#pragma once

#include "sim/internal.h"

/* Switches those whose probes lie past their thresholds. */
hp_status hp_thermostats_decide(hp_sim *sim, hp_error *error);
/* Brings the model and the engine into line with the clock's `switched_off`. */
hp_status hp_thermostats_follow_clock(hp_sim *sim, hp_error *error);

/* Looks back over the super-step that has just been taken. If a probe went too far past a threshold
 * in it, `retry` is the length that should end just past it; else it is 0, and the next step is
 * kept from passing a threshold that lies ahead. */
hp_status hp_thermostats_review(hp_sim *sim, double *retry, double *wait, hp_error *error);
