// The fixed words around each chart, in the order told. The core writes the sentence with numbers.

export interface Chapter {
  title: string;
  /** How to read the chart. */
  about: string;
  /** The scene that shows the mechanism. */
  scene?: string;
}

export const story: Record<string, Chapter> = {
  switch: {
    title: "What does a switch cost?",
    about:
      "Two tasks pass a byte back and forth on one core. A switch is half a round trip, less the write and the read that it also holds. Between two cores, each side switches to and from its idle task, and the time also holds waking an idle core.",
    scene: "kinds",
  },
  pingpong: {
    title: "The round trips behind those figures",
    about:
      "This is what switch benchmarks time: each of two tasks wakes the other once. The model is calibrated on these rows, so its agreement here is a fit and not a prediction.",
    scene: "pingpong",
  },
  "lat-ctx": {
    title: "lat_ctx beside the probe",
    about:
      "lmbench reports one switch with the refill after it. The probe's equivalent is a process switch plus what a sequential read loses by taking turns.",
  },
  "working-set": {
    title: "What does it cost afterwards?",
    about:
      "Processes take turns on one core, each passing over its own data. Turns cost most where one working set fits in a cache and all of them do not. Cache sizes are as the system reports them.",
    scene: "warmup",
  },
  "tlb-flush": {
    title: "What is a TLB entry worth?",
    about:
      "One task reads a line from each page, with its translations left in place or flushed just before. Once the pages outnumber the TLB's entries, a flush has little left to take. With very few, the cost of reading the clock shows.",
    scene: "tlb",
  },
  tlb: {
    title: "Do translations survive a switch?",
    about:
      "Threads share an address space, so nothing is flushed between them. Processes keep their translations only while each has a tag of its own.",
    scene: "tlb",
  },
  migration: {
    title: "What does changing cores cost?",
    about:
      "A task moves between two cores. The pass that follows the move is set against the same pass when the task stays put, so 1× means that nothing was lost. Data that is only read can stay warm on both cores. Written data has to follow the task.",
    scene: "migration",
  },
  counters: {
    title: "Voluntary or involuntary?",
    about:
      "Two processes share a core and do the same thing. These are the first one's switches, as the kernel books them.",
    scene: "counters",
  },
  oversubscription: {
    title: "Are too many threads a disaster?",
    about: "A fixed amount of arithmetic is split between more and more threads on one core.",
    scene: "oversubscription",
  },
  neighbour: {
    title: "Same code, so why slower?",
    about:
      "One task repeats a pass while another runs beside it. Wall time beyond CPU time is spent waiting for the core; added CPU time is the same work running slower.",
    scene: "neighbour",
  },
  accuracy: {
    title: "How right is the model?",
    about:
      "The model is fitted to the hollow points alone, then simulates the solid ones without seeing them. Above the line, it expected more time than was measured.",
  },
};
