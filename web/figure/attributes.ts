// Whose attribute is whose: the figure's, the surrounding page's, or a knob's.
import reserved from "../../data/reserved.json";

/** Changing one of these does not rerun the scene. */
export const displayAttributes = reserved.display;
export const ownAttributes = [...reserved.source, ...displayAttributes];

/** HTML's own, event handlers among them, and those that frameworks and Markdown add. */
export const isHostAttribute = (name: string) =>
  /^(?![a-z][a-z\d-]*$)|^(data|aria|x|v|hx|ng)-|^(on|item)[a-z]{2,}$/.test(name) ||
  reserved.html.includes(name) ||
  /^(is|tabindex|contenteditable|exportparts|markdown|align)$/.test(name) ||
  name in HTMLElement.prototype;

/** Turning a knob sets an attribute, so a stranger's scenario must not name one `onclick`. */
export const canNameKnob = (name: string) =>
  !isHostAttribute(name) && !ownAttributes.includes(name) && !reserved.address.includes(name);
