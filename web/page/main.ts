// The page: everything that can be embedded, and the sections around it.
import "../../wasm/page.ts";
import "../index.ts";
import "../explain/explain.ts";
import "../course/course.ts";
import "../sandbox/sandbox.ts";
import "./your-machine.ts";

import { sampleResults } from "../shared/machine.ts";
import { acceptAnywhere } from "./intake.ts";
import { startNotices } from "./notices.ts";
import { keepMachineChoice } from "./reader.ts";
import { startPage } from "./shell.ts";

declare const SAMPLE_RESULTS: string;

sampleResults.value = SAMPLE_RESULTS;
keepMachineChoice();
startNotices();
acceptAnywhere();
startPage();
