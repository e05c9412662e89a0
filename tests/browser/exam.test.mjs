// "Hide the answer", and the figures for an exam, in every scene.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "../support/browser.mjs";
import { button, embedDialog, figureOpener, setAttributes, stateOf } from "../support/figure.mjs";
import { scene, sceneNames } from "../support/scenes.mjs";

const open = figureOpener(useBrowser());

const plain = (words) => words.replace(/[\u00a0\u202f]/g, " ");
const wordsIn = (file) =>
  plain(String(file).replace(/<style>.*?<\/style>|<\/?\w+|\s[\w-:]+(?<!label)="[^"]*"/gs, " "));

const pictureOf = (figure) =>
  figure.evaluate(({ shadowRoot }) => {
    const svg = shadowRoot.querySelector(".picture svg");
    return {
      label: svg.ariaLabel,
      texts: [...svg.querySelectorAll("text")].map((text) => text.textContent),
    };
  });

/** A run in which nothing happens after the start. Whatever is drawn from the real one and not from
 * this one has come from the future. Times are kept, since they only set the scales. */
function forgetTheFuture(element) {
  const { outline, frame } = element.player.shot;
  outline.results.forEach((final, variant) => {
    const start = frame.variants[variant];
    Object.assign(final, { totals: { ...final.totals, tlb_misses: 0, switches: 0 } });
    final.tasks = final.tasks.map((task, index) => ({
      ...start.tasks[index],
      ledger_ns: task.ledger_ns,
    }));
  });
  for (const history of outline.histories) {
    for (const batch of history.batches) batch.walks = 0;
    for (const instruction of history.instructions)
      Object.assign(instruction, { acc: "", tmp: "" });
  }
  element.player.shot = { ...element.player.shot };
  element.requestUpdate();
}

test("with the answer hidden, no scene shows or exports its outcome, at any step asked for", async () => {
  const { page, figure } = await open("hide-answer step=end style=width:900px");
  for (const name of sceneNames) {
    await setAttributes(figure, { scene: name });
    await figure.press("End");
    const { step, caption } = await stateOf(figure);
    const { steps, answer, question, given } = scene(name, {}, "--steps");
    assert.deepEqual([step, plain(caption)], [0, plain(steps[0])], name);
    assert.equal(await figure.locator(".transport, .chart, .answer").count(), 0, name);
    assert.equal(await button(figure, "Steps as text").count(), 0, name);

    // The answer's figure, with the word that follows it: "9 misses", "730 ns" or "9.1%".
    const [figureOfAnswer] = /\d[\d,.]*\d?(?:%| [nµm]?s\b)?/.exec(plain(answer));
    const said = RegExp(`(?<![\\d.,])${figureOfAnswer.replace(/\.$/, "")}(?![\\d,]|\\.\\d)`);
    const picture = await pictureOf(figure);
    const isGiven = said.test(plain(`${given} ${question} ${steps[0]}`));
    const outsideAxes = await figure.evaluate(({ shadowRoot }) =>
      [
        ...shadowRoot.querySelectorAll(
          ".picture [data-part]:not([data-part=boundaries]) > text, .picture [data-part]:not([data-part=boundaries]) > * > text",
        ),
      ].map((text) => text.textContent),
    );
    if (!isGiven)
      assert.doesNotMatch(plain(`${picture.label} ${outsideAxes.join(" | ")}`), said, name);
    assert.doesNotMatch(picture.texts.join(" | "), /\d (miss|wrong)|\d%/, name);

    await figure.evaluate(forgetTheFuture);
    await stateOf(figure);
    assert.deepEqual(await pictureOf(figure), picture, name);

    const { save } = await embedDialog(page);
    for (const [tab, file] of [
      ["Picture", "SVG"],
      ["Handout", "HTML"],
      ["Text", "TXT"],
      ["Exam", "exam.html"],
    ]) {
      const words = wordsIn(await save(tab, file));
      for (const later of [answer, steps.at(-1), steps[1], "Solution"])
        assert.ok(!words.includes(plain(later).slice(0, 40)), `${name}: ${tab} says "${later}"`);
    }
    await page.keyboard.press("Escape");
  }
  assert.deepEqual(page.problems, []);
});

test("ticking Hide the answer takes the misses out of the TLB's picture", async () => {
  const { page } = await open("scene=tlb step=end");
  const { form, save } = await embedDialog(page);
  assert.match(wordsIn(await save("Picture", "SVG")), /9 misses/);
  await form.getByLabel("Hide the answer").check();
  assert.doesNotMatch(wordsIn(await save("Picture", "SVG")), /\d miss/);
  await button(form, "Exam").click();
  await button(form, "Save solution.svg").click();
  await form.getByText("This figure hides its answer.").waitFor();
});

test("an exam's figures are black and white, and the solution marks the Gantt boundaries", async () => {
  const jobs = "run 7, run 4 at 1, run 2 at 2";
  const { page } = await open(
    `scene=scheduling scheduler=sjf versus=none jobs="${jobs}" theme=dark`,
  );
  const { save } = await embedDialog(page);
  const blank = String(await save("Exam", "blank.svg"));
  const solution = String(await save("Exam", "solution.svg"));
  for (const [colour] of `${blank}${solution}`.matchAll(/#[\da-f]{6}\b/g))
    assert.match(colour, /^#(..)\1\1$/);

  const boundaries = (svg) =>
    page.evaluate((svg) => {
      const file = new DOMParser().parseFromString(svg, "image/svg+xml");
      const labels = [...file.querySelectorAll("[data-part=boundaries] text")];
      return labels.map(({ textContent }) => Number(textContent)).sort((a, b) => a - b);
    }, svg);
  assert.deepEqual(await boundaries(solution), [0, 7, 9, 13]);
  const ticks = await boundaries(blank);
  assert.ok(ticks.length > 4 && ticks.every((tick, index) => tick === index * ticks[1]));

  const [question, key] = wordsIn(await save("Exam", "exam.html")).split("Solution");
  assert.match(question, /A arrives at 0 ms and needs 7 ms.*mean turnaround time/s);
  assert.match(key, /8\.67 ms.*C runs until 9 ms/s);
});
