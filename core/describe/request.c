/* The journey so far of the request that the reader follows. */
#include "core/describe/parts.h"

static void add_leg(cJSON *legs, const Sim *sim, Leg leg) {
  const TaskSpec *spec = sim->kernel.tasks[leg.task].spec;
  PUT(json_append_object(legs), {"task", .text = spec->name}, {"colour", spec->colour},
      {"core", leg.core}, {"from_ns", in_ns(leg.start)}, {"to_ns", in_ns(leg.end)});
}

cJSON *describe_request(const Run *run) {
  const Sim *sim = run->sim;
  const Followed *followed = &sim->followed;
  const Task *holder = sim->kernel.tracer_holder;
  Time until = followed_is_under_way(followed) ? cursor_time(run) : followed->leg.end;
  until = MAX(until, followed->leg.end);

  cJSON *object = cJSON_CreateObject();
  PUT(object, {"number", sim->scenario->workload.arrivals.follow},
      {"phase", .text = request_phase_names[followed->phase]},
      {"holder", .text = holder ? holder->spec->name : ""},
      {"arrived_ns", in_ns(followed->arrived_at)}, {"age_ns", in_ns(until - followed->arrived_at)},
      {"running_ns", in_ns(followed->running)}, {"wait_ns", in_ns(followed->wait)});
  cJSON *legs = cJSON_AddArrayToObject(object, "legs");
  for (int i = 0; i < followed->leg_count; i++) add_leg(legs, sim, followed->legs[i]);
  if (followed->phase == REQUEST_RUNNING) {
    Leg open = followed->leg;
    open.end = until;
    add_leg(legs, sim, open);
  }
  return object;
}
