/* One run's part of an explanation. */
#pragma once

#include "core/explain/judge/judge.h"

cJSON *run_json(const Observation *run, const Price *price);

/* The parts that an explanation of several runs also needs. */
const char *outcome_name(Outcome outcome);
void add_figures(cJSON *json, const Evidence *evidence);
void add_finding_json(cJSON *findings, const Finding *finding);
