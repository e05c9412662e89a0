#include "core/explain/tools/time_report.h"

#include "core/explain/commands.h"

bool finish_time_report(double user_s, Evidence *evidence, Error *error) {
  if (isnan(evidence->voluntary) && isnan(evidence->involuntary)) return false;
  if (isnan(evidence->voluntary) || isnan(evidence->involuntary))
    return fail(error, "time's report has only one of its two counts of switches. Give all of it, "
                       "or run: " COUNT_COMMAND);
  evidence->cpu_s = user_s + evidence->system_s;
  return true;
}
