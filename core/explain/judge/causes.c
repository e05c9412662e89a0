/* Troubles that come with many switches, and are not caused by them. */
#include "core/explain/judge/rules.h"

#define HEAVY_SWAP_BYTES_PER_S (1.0 * MIB)
#define STEADY_SWAP_BYTES_PER_S (100.0 * KIB)
#define FREQUENT_FAULTS_PER_S 100

#define FREQUENT_INTERRUPTS_PER_S 5e4
#define INTERRUPTS_PER_SWITCH 4
#define FASTEST_TICK_PER_S 1000

static double swap_traffic(const Evidence *machine) {
  double bytes_per_s = machine->swap_in_bytes_per_s;
  accumulate(&bytes_per_s, machine->swap_out_bytes_per_s);
  return bytes_per_s;
}

/* Any machine with swap moves a page now and then. It is a cause once the traffic is heavy, or is
 * steady while the CPUs are held up by the kernel or by the disk. */
static bool is_swapping(const Evidence *machine) {
  double bytes_per_s = swap_traffic(machine);
  bool is_held_up = machine->iowait_share >= LARGE_SHARE ||
                    machine->system_share >= fmax(machine->user_share, LARGE_SHARE);
  if (bytes_per_s >= HEAVY_SWAP_BYTES_PER_S) return true;
  return bytes_per_s >= STEADY_SWAP_BYTES_PER_S && is_held_up;
}

/* A major fault blocks, so it is one of the voluntary switches. These are half or more. */
static bool is_paging(const Evidence *tasks) {
  if (!is_whole_count(tasks)) return false;
  return ratio(tasks->major_faults, tasks->elapsed_s) >= FREQUENT_FAULTS_PER_S &&
         tasks->major_faults >= fmax(tasks->voluntary / 2, FREQUENT_FAULTS_PER_S);
}

bool judge_memory(Judge *judge) {
  const Evidence *machine = judge->machine;
  Finding finding = {.kind = "swapping",
                     .level = LEVEL_LOOK,
                     .title = "The machine is short of memory",
                     .command = command_for(ASK_MEMORY, machine)};
  if (is_swapping(machine)) {
    if (swap_traffic(machine) < HEAVY_SWAP_BYTES_PER_S)
      finding.title = "The machine is swapping, and may be short of memory";
    add_finding(judge, finding,
                "It moved %s per second to and from swap. A task that needs such a page sleeps "
                "until it arrives, and the kernel is kept busy finding room for it. Switches and "
                "kernel time are then symptoms. Free some memory, or add some, and measure again.",
                format_bytes(swap_traffic(machine)).text);
  } else if (machine->memory_pressure >= LARGE_SHARE) {
    finding.title = "Tasks are short of memory";
    add_finding(judge, finding,
                "Some task was stalled on memory for %s of the time, while the kernel reclaimed "
                "pages or read them back. Switches are then a symptom. Free some memory, or raise "
                "the cgroup's limit, and measure again.",
                PERCENT(machine->memory_pressure));
  } else if (is_paging(judge->tasks)) {
    finding.kind = "paging";
    finding.title = "It is waiting for pages to be read from disk";
    finding.command = command_for(ASK_MEMORY, judge->tasks);
    add_finding(judge, finding,
                "It took %s major page faults, and each is a wait for the disk. Either memory is "
                "short, or it is reading a mapped file that was not cached. The switches are a "
                "symptom.",
                NUMBER(judge->tasks->major_faults));
  } else {
    return false;
  }
  return true;
}

/* Every busy CPU takes timer interrupts, so a large machine has many that mean nothing. Waking a
 * task on another CPU takes one too, which is why they have to outnumber the switches. */
bool judge_interrupts(Judge *judge) {
  const Evidence *machine = judge->machine;
  double busy_cpus = machine->runnable;
  take(&busy_cpus, machine->cores_used);
  double beyond_ticks = machine->interrupts_per_s - FASTEST_TICK_PER_S * fmax(busy_cpus, 0);
  if (!(beyond_ticks >= FREQUENT_INTERRUPTS_PER_S)) return false;
  if (!(beyond_ticks >= INTERRUPTS_PER_SWITCH * machine->switches_per_s)) return false;
  if (machine->system_share < fmax(NOTABLE_SHARE, machine->user_share / 2)) return false;
  add_finding(judge,
              (Finding){.kind = "interrupts",
                        .level = LEVEL_LOOK,
                        .title = "The load is interrupts, not switches",
                        .command = command_for(ASK_INTERRUPTS, machine)},
              "There were %s interrupts per second, which is %s times the switches. An interrupt "
              "runs in the kernel and need not switch tasks. A network card, a disk, a fast timer "
              "or TLB shootdowns could be the source.",
              NUMBER(machine->interrupts_per_s),
              NUMBER(round(machine->interrupts_per_s / fmax(machine->switches_per_s, 1))));
  return true;
}

void judge_storage(Judge *judge) {
  const Evidence *machine = judge->machine;
  Finding finding = {.kind = "io-wait",
                     .level = LEVEL_LOOK,
                     .title = "Tasks are waiting for storage",
                     .command = command_for(ASK_DISKS, machine),
                     .link = SCENE("counters")};
  const char *meaning = "Each such wait is a voluntary switch, but the time goes to the device.";
  if (machine->iowait_share >= LARGE_SHARE)
    add_finding(judge, finding, "CPUs sat idle with I/O outstanding for %s of the time. %s",
                PERCENT(machine->iowait_share), meaning);
  else if (machine->io_pressure >= LARGE_SHARE)
    add_finding(judge, finding, "Some task was stalled on I/O for %s of the time. %s",
                PERCENT(machine->io_pressure), meaning);
}
