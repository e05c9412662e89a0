// The choice knobs that a scene's problems draw from a list. A lecturer can fix each of them.
import { call } from "../../wasm/client.ts";
import type { Source } from "../figure/recording.ts";

export interface DrawnChoice {
  name: string;
  label: string;
  options: [value: string, label: string][];
}

interface SceneFile {
  knobs?: { name: string; label?: string; choices?: Record<string, string> }[];
  problems?: { knobs?: Record<string, unknown> };
}

export async function drawnChoices({ scene, scenario }: Pick<Source, "scene" | "scenario">) {
  const { knobs = [], problems } = await call<SceneFile>("scene_source", { scene }, scenario);
  return knobs.flatMap(({ name, label = name, choices = {} }): DrawnChoice[] => {
    const drawn = problems?.knobs?.[name];
    if (!Array.isArray(drawn)) return [];
    const options = Object.entries(choices).filter(([value]) => drawn.includes(value));
    return options.length > 1 ? [{ name, label, options }] : [];
  });
}
