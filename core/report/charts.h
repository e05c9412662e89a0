/* The parts that report.c puts together. */
#pragma once

#include "core/report/source.h"

/* Each adds one chart's variants to a list, or none if the file lacks the rows. */
typedef void ChartWriter(const Source *source, cJSON *variants);

ChartWriter chart_switch;                                            /* switching.c */
ChartWriter chart_pingpong;                                          /* pingpong.c */
ChartWriter chart_lat_ctx;                                           /* lat_ctx.c */
ChartWriter chart_working_set;                                       /* working_set.c */
ChartWriter chart_tlb, chart_tlb_flush;                              /* translations.c */
ChartWriter chart_migration;                                         /* migration.c */
ChartWriter chart_counters, chart_oversubscription, chart_neighbour; /* sharing.c */
ChartWriter chart_accuracy;                                          /* accuracy.c */

/* A list of strings about the machine and the run (conditions.c). */
cJSON *report_facts(const Results *results);
