// The script for other people's pages. Importing an element registers it.
import "./charts/chart.ts";
import "./machine/machine.ts";
import "./sweep/sweep.ts";
import { embedFigure } from "./embed/figure.ts";
import { FigureElement } from "./figure/figure.ts";

FigureElement.openEmbedDialog = embedFigure;

export { fillPage } from "./embed/address.ts";
export { create, widget } from "./embed/element.ts";
