/* The reader's last step, which moves the rows that cannot be trusted to the withheld ones. */
#pragma once

#include "core/formats/results.h"

void results_withhold_unsound(Results *results);
