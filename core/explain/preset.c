#include "core/explain/preset.h"

#include "core/formats/scenario_file.h"
#include "core/sim/run.h"

/* The probe's three pipe experiments, as scenarios of TRIPS laps. Each side works before it
 * writes, so that a waiting core has really gone idle. The work cancels out. */
#define TRIPS 50
#define QUOTED(text) #text
#define LAPS(count, steps) "\"program\": \"repeat " QUOTED(count) " (" steps ")\""
#define PING LAPS(TRIPS, "compute 20us, write ping, read pong")
#define PONG LAPS(TRIPS, "read ping, compute 20us, write pong")
#define ALONE "{\"tasks\": [{" LAPS(TRIPS, "compute 20us, write ping, read ping") "}]}"
#define SAME_CORE "{\"tasks\": [{\"process\": \"P\", " PING "}, {\"process\": \"P\", " PONG "}]}"
#define TWO_CORES                                                                                  \
  "{\"cores\": 2, \"tasks\": [{\"cores\": [0], " PING "}, {\"cores\": [1], " PONG "}]}"

enum { EVENTS_PER_ADVANCE = 100000 };

static bool simulate_lap(const char *experiment, const char *preset, double *ns, Error *error) {
  cJSON *json = cJSON_Parse(experiment);
  cJSON *machine = cJSON_CreateString(preset);
  Scenario *scenario = scenario_read(json, NULL, machine, error);
  cJSON_Delete(json);
  cJSON_Delete(machine);
  if (!scenario) return false;
  Run *run = run_new(scenario, (RunOptions){.times_only = true});
  bool ok = true;
  while (ok && !run->done) ok = run_advance(run, EVENTS_PER_ADVANCE, error);
  *ns = in_ns(run->elapsed) / TRIPS;
  run_free(run);
  scenario_free(scenario);
  return ok;
}

/* A lap between two tasks is two laps' worth of one task's work and calls, and two hand-offs. */
bool preset_hand_offs(const char *preset, double *same_ns, double *cross_ns, Error *error) {
  double alone_lap_ns;
  double same_lap_ns;
  double cross_lap_ns;
  if (!simulate_lap(ALONE, preset, &alone_lap_ns, error)) return false;
  if (!simulate_lap(SAME_CORE, preset, &same_lap_ns, error)) return false;
  if (!simulate_lap(TWO_CORES, preset, &cross_lap_ns, error)) return false;
  *same_ns = same_lap_ns / 2 - alone_lap_ns;
  *cross_ns = cross_lap_ns / 2 - alone_lap_ns;
  return true;
}
