// Drawing problems from a scene.
import type { Progress } from "../../build/generated/job.ts";
import type { FinishedSet } from "../../build/generated/problems.ts";
import { open } from "../../wasm/client.ts";
import type { Source } from "./recording.ts";

/** The numbers may be text, as the reader typed them. */
export interface ProblemRequest extends Pick<Source, "scene" | "scenario"> {
  count: number | string;
  seed: number | string;
  /** Knobs that are not to be drawn. */
  set?: Record<string, string>;
}

/** The caller closes the handle, through which the set can be written to a file. */
export async function drawProblems(
  { scenario, ...request }: ProblemRequest,
  signal?: AbortSignal,
  onProgress?: (progress: number) => void,
) {
  const handle = await open("problems_open", request, scenario);
  try {
    const options = { signal, onProgress: (reply: Progress) => onProgress?.(reply.progress) };
    const { set } = await handle.run<FinishedSet>("problems_run", {}, options);
    return { handle, set };
  } catch (error) {
    handle.close();
    throw error;
  }
}

const SEEDS = 2 ** 31;

/** A problem at random. Of two, at least one differs from the one that the reader has now. */
export async function problemOtherThan(wording: string, { scene, scenario }: Source) {
  const seed = Math.floor(Math.random() * SEEDS);
  const { handle, set } = await drawProblems({ scene, scenario, count: 2, seed });
  handle.close();
  return set.problems.find(({ question }) => !question.startsWith(wording));
}
