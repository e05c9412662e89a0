/* How far a prediction may be trusted, judged from the calibration rows alone.
 *
 * A check row has neighbours among the calibration rows: those that make the same kind of pass over
 * about as much data. Each neighbour shows how far real samples lie from the model there, through
 * noise and through the model's own faults. The band reaches as far below and above the prediction
 * as the middle halves of those rows' samples lie below and above their simulated times. */
#pragma once

#include "core/analysis/comparison.h"

/* Gives each predicted check point its band. The calibration points must have been simulated. */
void bands_set(Point *points, size_t count);
