// The page: everything that can be embedded, and the sections around it.
import "../../wasm/page.ts";
import "../index.ts";
import "../explain/explain.ts";
import "../course/course.ts";
import "../sandbox/sandbox.ts";
import "./your-machine.ts";

import { chosenSample, samples } from "../shared/machine.ts";
import { acceptAnywhere } from "./intake.ts";
import { startNotices } from "./notices.ts";
import { keepMachineChoice } from "./reader.ts";
import { startPage } from "./shell.ts";

declare const ZEN5_RESULTS: string;
declare const ZEN3_RESULTS: string;

samples.push(
  { title: "Zen 5", name: "the recorded sample", text: ZEN5_RESULTS },
  { title: "Zen 3", name: "the Zen 3 sample", text: ZEN3_RESULTS },
);
chosenSample.value = samples[0];
keepMachineChoice();
startNotices();
acceptAnywhere();
startPage();
