#include "core/explain/tool.h"

extern const Tool cpu_count_tool, cpu_stat_tool, dstat_tool, gnu_time_tool, lat_ctx_tool,
    lmbench_summary_tool, macos_time_tool, perf_bench_tool, perf_sched_tool, perf_stat_tool,
    pidstat_tool, pressure_tool, proc_sched_tool, proc_stat_tool, proc_status_tool, sar_tool,
    typeperf_tool, vmstat_tool, vmstat_totals_tool;

const Tool *const tools[] = {
    /* The whole machine. */
    &vmstat_tool,
    &vmstat_totals_tool,
    &sar_tool,
    &dstat_tool,
    &typeperf_tool,
    &proc_stat_tool,
    /* A program, or some tasks. */
    &pidstat_tool,
    &gnu_time_tool,
    &macos_time_tool,
    &perf_stat_tool,
    &perf_sched_tool,
    &proc_status_tool,
    &proc_sched_tool,
    /* Their surroundings. */
    &cpu_stat_tool,
    &pressure_tool,
    &cpu_count_tool,
    /* Benchmarks of a switch. */
    &perf_bench_tool,
    &lat_ctx_tool,
    &lmbench_summary_tool,
    NULL,
};
