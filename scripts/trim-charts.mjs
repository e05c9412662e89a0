// Leaves out of the bundle the parts of Chart.js that web/charts never runs.
//
// A bundler drops a function that nothing names, but not a method. So the methods below lose their
// bodies, and all that only they named goes with them. A name that a later Chart.js lacks fails the
// build.
import { readFileSync } from "node:fs";

/** By class. A chart is drawn once, at a given size, and its element handles the pointer. */
const UNUSED_METHODS = {
  Animator: "_notify _refresh _update _getAnims listen add has start running stop remove",
  Animations: "configure _animateOptions _createAnimations",
  DomPlatform: "addEventListener removeEventListener getMaximumSize isAttached",
  Chart: `resize _resize _deactivateHidden _deactivateDatasetElements _replayActive
    _checkEventBindings getElementsAtEventForMode _updateVisibility bindUserEvents
    bindResponsiveEvents unbindEvents updateHoverStyle setActiveElements _updateHoverStyles
    _updateHiddenIndices _getUniformDataChanges toBase64Image _activeFilter _eventHandler _handleEvent _getActiveElements`,
  DatasetController: `parsePrimitiveData parseArrayData getLabelAndValue _setStyle _clearHoverStyle
    _removeDatasetHoverStyle _setDatasetHoverStyle _sync _onDataPush _onDataPop _onDataShift
    _onDataSplice _onDataUnshift`,
  BarController: "parsePrimitiveData parseArrayData getLabelAndValue",
  Scale: "drawBackground",
  LineElement: "updateControlPoints interpolate",
  PointElement: "inRange inXRange inYRange getCenterPoint getRange",
  BarElement: "inRange inXRange inYRange getCenterPoint _getAreaCenter getRange",
};

/** No chart is animated, changes its data, or has round corners, curves or decorated text. */
const UNUSED_IN_MAIN = "_animationsNeedContext computeFlexCategoryTraits";
const UNUSED_IN_HELPERS = `getHoverColor applyAnimationsDefaults listenArrayEvents unlistenArrayEvents
  addRoundedRectPath _steppedLineTo _bezierCurveTo decorateText drawBackdrop`;

/** Keeps the first group of the pattern, which opens a body, and the second, which closes it. */
function emptied(source, pattern) {
  if (!pattern.test(source)) throw new Error(`Chart.js has nothing that matches ${pattern}`);
  return source.replace(pattern, "$1$2");
}

const methodBody = (name) => new RegExp(`^( {1,4}${name}\\([^\\n]*\\) \\{$).*?^( {4}\\})`, "ms");
const functionBody = (name) => new RegExp(`^( ?function ${name}\\([^\\n]*\\) \\{$).*?^(\\})`, "ms");

function withoutUnusedMethods(source) {
  return source.replace(/^ ?class (\w+) .*?^\}/gms, (text, name) => {
    const methods = UNUSED_METHODS[name]?.split(/\s+/) ?? [];
    return methods.map(methodBody).reduce(emptied, text);
  });
}

// The time and radial scales read properties while being defined, which would keep them and all that
// they use in the bundle. Marking those reads as pure lets them go.
const withoutUnusedScales = (source) =>
  source.replace(/TimeScale\.defaults|Ticks\.formatters\.numeric/g, "/* @__PURE__ */ (() => $&)()");

const withoutFunctions = (source, names) =>
  names.split(/\s+/).map(functionBody).reduce(emptied, source);

const trimMain = (source) =>
  withoutFunctions(withoutUnusedScales(withoutUnusedMethods(source)), UNUSED_IN_MAIN);
const trimHelpers = (source) => withoutFunctions(source, UNUSED_IN_HELPERS);

/** Methods that only Chart.js itself calls, and so may have shorter names. The WebAssembly has an
 * export called _initialize too, which must keep that name. */
const mainSource = readFileSync("node_modules/chart.js/dist/chart.js", "utf8");
const privateNames = mainSource.match(/(?<=^ {1,4})(?!_initialize)_\w+(?=\(.*\) \{$)/gm);
export const privateChartMethods = new RegExp(`^(${privateNames.join("|")})$`);

export const trimCharts = {
  name: "trim-charts",
  setup(bundler) {
    bundler.onLoad({ filter: /dist[\\/]chart\.js$/ }, ({ path }) => ({
      contents: trimMain(readFileSync(path, "utf8")),
    }));
    bundler.onLoad({ filter: /chunks[\\/]helpers\.dataset\.js$/ }, ({ path }) => ({
      contents: trimHelpers(readFileSync(path, "utf8")),
    }));
  },
};
