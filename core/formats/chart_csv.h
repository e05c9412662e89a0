/* A chart's numbers as CSV, with a row for each point. */
#pragma once

#include "core/util/json.h"

/* The chart is a ChartSpec (schemas/frame.schema.json). The caller frees the text. */
char *chart_csv(const cJSON *chart);
