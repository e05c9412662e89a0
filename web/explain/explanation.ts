export type { Explanation } from "../../build/generated/explanation.ts";
