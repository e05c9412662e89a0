// Driving the machine view, and results files to give it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./command.mjs";
import { resultsFile, row } from "./results.mjs";

export const sampleText = readFileSync(join(root, "samples/sample.json"), "utf8");

/** A machine whose system call takes `call_ns` and whose process switch takes 1.5 µs. */
export const smallResults = (label, call_ns = 100, machine = {}) =>
  JSON.stringify({
    ...resultsFile(
      [
        row("syscall", {}, [call_ns]),
        row("self-pipe", {}, [500]),
        row("pingpong", { peer: "process", placement: "same", channel: "pipe" }, [4000]),
        row("solo", { bytes: 16384, pattern: "chase", access: "read" }, [3 * call_ns]),
      ],
      machine,
    ),
    label,
    skipped: [{ experiment: "migrate", reason: "only one CPU is allowed" }],
  });

/** Chooses files, given as {name: text}. */
export const choose = (page, files) =>
  page.setInputFiles(
    "switchlab-box input[type=file]",
    Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    })),
  );

/** Pastes text, or with a name drops it as a file, on the page at large. */
export const transfer = (page, contents, name) =>
  page.evaluate(
    ([base64, name]) => {
      const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
      const data = new DataTransfer();
      if (name) data.items.add(new File([bytes], name));
      else data.setData("text/plain", new TextDecoder().decode(bytes));
      const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      document.body.dispatchEvent(
        name ? new DragEvent("drop", options) : new ClipboardEvent("paste", options),
      );
    },
    [Buffer.from(contents).toString("base64"), name],
  );

export const shows = (page, selector, hasText) =>
  page.locator(selector, { hasText }).first().waitFor();

/** Waits until the machine of this name is on screen with every prediction made. */
export async function predicted(page, name) {
  await shows(page, "switchlab-machine header h2", name);
  await page.waitForSelector("switchlab-machine progress", { state: "detached", timeout: 120_000 });
}

/** Brings a chart on screen, and returns its series with the values that Chart.js drew. */
export async function drawn(locator) {
  await locator.scrollIntoViewIfNeeded();
  return locator.evaluate(async (element) => {
    while (!element.chart || element.isUpdatePending) await new Promise(requestAnimationFrame);
    const value = element.spec.x.categories ? "x" : "y";
    return element.chart.data.datasets.map(({ label, data }, index) => ({
      label,
      points: data.map((dot, i) => ({ ...element.spec.series[index].points[i], y: dot[value] })),
    }));
  });
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFileSync(await download.path());
}

export const perfBench = `# Running 'sched/pipe' benchmark:
# Executed 50000 pipe operations between two processes

     Total time: 0.210 [sec]

       4.200000 usecs/op
         238095 ops/sec
`;

/** Files that people give by mistake, by name, with what each is to be called. */
export const wrongFiles = {
  "shot.png": [Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"), /this is a picture, not/],
  "report.pdf": ["%PDF-1.7\n", /this is a PDF, not/],
  "all.zip": [Buffer.from("504b030414000000", "hex"), /this is an archive, not.*Unpack it/],
  "scene.json": ['{"format": "switchlab-scenario", "version": 1}', /this is a scenario, not/],
  "cut.json": [smallResults("Cut").slice(0, 90), /this is a damaged results file: .*cut short/],
};
