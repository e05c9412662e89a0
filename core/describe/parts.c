#include "core/describe/parts.h"

#include <inttypes.h>
#include <stdio.h>

int page_owner(const Sim *sim, SpaceId space, uint64_t page) {
  const Workload *workload = &sim->scenario->workload;
  int owner = NO_TASK;
  for (int id = 0; id < (int)MIN(workload->task_count, SHOWN_TASKS); id++) {
    const TaskSpec *task = &workload->tasks[id];
    if (task->space == space && (owner == NO_TASK || task->first_page <= page)) owner = id;
  }
  return owner;
}

void add_integer(cJSON *object, const char *key, int64_t value) {
  Label digits;
  snprintf(digits.text, sizeof digits.text, "%" PRId64, value);
  cJSON_AddRawToObject(object, key, digits.text);
}
