// The course, in order. Each lesson is Markdown beside this file, and is named after its scene.
//
// In a lesson, a link to `part:name` points at that part of the picture (join several with +), and a
// link to the lesson's own route sets its figure.
import lab from "../../docs/lab.md";
import benchmark from "../../examples/pingpong.c";
import glossary from "./glossary.md";
import homework from "./homework.md";
import coroutines from "./lessons/coroutines.md";
import counters from "./lessons/counters.md";
import inversion from "./lessons/inversion.md";
import kinds from "./lessons/kinds.md";
import migration from "./lessons/migration.md";
import neighbour from "./lessons/neighbour.md";
import oversubscription from "./lessons/oversubscription.md";
import pingpong from "./lessons/pingpong.md";
import pipeline from "./lessons/pipeline.md";
import predictor from "./lessons/predictor.md";
import quantum from "./lessons/quantum.md";
import registers from "./lessons/registers.md";
import scheduling from "./lessons/scheduling.md";
import switching from "./lessons/switch.md";
import tlb from "./lessons/tlb.md";
import warmup from "./lessons/warmup.md";
import sources from "./sources.md";

export interface Page {
  name: string;
  short: string;
  html: string;
  /** A lesson's matching chart in the machine view, and the words that lead to it. */
  measured?: [chart: string, words: string];
  listing?: { title: string; file: string; code: string };
}

export const parts: { title: string; pages: Page[] }[] = [
  {
    title: "The switch",
    pages: [
      {
        name: "switch",
        short: "Steps",
        html: switching,
        measured: ["switch", "what one switch costs"],
      },
      {
        name: "registers",
        short: "Registers",
        html: registers,
        measured: ["switch", "what saving everything costs"],
      },
      {
        name: "kinds",
        short: "Kinds",
        html: kinds,
        measured: ["switch", "a call against a thread and a process switch"],
      },
    ],
  },
  {
    title: "What goes cold",
    pages: [
      {
        name: "tlb",
        short: "TLB",
        html: tlb,
        measured: ["tlb", "whether translations survive a switch"],
      },
      {
        name: "warmup",
        short: "Caches",
        html: warmup,
        measured: ["working-set", "refill at each working-set size"],
      },
      {
        name: "predictor",
        short: "Predictor",
        html: predictor,
        measured: ["switch", "threads against processes, barriers included"],
      },
    ],
  },
  {
    title: "Measuring it",
    pages: [
      {
        name: "pingpong",
        short: "Ping-pong",
        html: pingpong,
        measured: ["pingpong", "round trips on one core and on two"],
        listing: { title: "A complete benchmark, to copy", file: "pingpong.c", code: benchmark },
      },
      {
        name: "migration",
        short: "Migration",
        html: migration,
        measured: ["migration", "the move against the refill"],
      },
      {
        name: "counters",
        short: "Counters",
        html: counters,
        measured: ["counters", "how each kind of wait is counted"],
      },
    ],
  },
  {
    title: "Scheduling",
    pages: [
      {
        name: "scheduling",
        short: "Policies",
        html: scheduling,
        measured: ["switch", "what one switch costs"],
      },
      {
        name: "quantum",
        short: "Slices",
        html: quantum,
        measured: ["working-set", "what each new turn costs"],
      },
      {
        name: "inversion",
        short: "Inversion",
        html: inversion,
        measured: ["switch", "what one preemption costs"],
      },
    ],
  },
  {
    title: "In a real service",
    pages: [
      {
        name: "oversubscription",
        short: "Threads",
        html: oversubscription,
        measured: ["oversubscription", "1, 8 and 64 threads on a core"],
      },
      {
        name: "pipeline",
        short: "Hand-offs",
        html: pipeline,
        measured: ["switch", "what one hand-off costs"],
      },
      {
        name: "coroutines",
        short: "Coroutines",
        html: coroutines,
        measured: ["switch", "the kernel's switch that a coroutine avoids"],
      },
      {
        name: "neighbour",
        short: "Neighbours",
        html: neighbour,
        measured: ["neighbour", "the same work alone and in company"],
      },
    ],
  },
  {
    title: "More",
    pages: [
      { name: "lab", short: "Lab", html: lab },
      { name: "homework", short: "Homework", html: homework },
      { name: "glossary", short: "Glossary", html: glossary },
      { name: "sources", short: "Sources", html: sources },
    ],
  },
];

export const pages = parts.flatMap((part) => part.pages);
