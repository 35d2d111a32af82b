/* Draws one measure against the step: as a bare line, or with axes. */

import {formatNumber, roundUp} from "./dom.js";

const [FAINT, GRID] = ["#8793ad", "#1b2438"];
const BARE_MARGINS = {left: 3, right: 3, top: 4, bottom: 4};
const AXIS_MARGINS = {left: 58, right: 20, top: 24, bottom: 38};
const LONGEST_NAME = 40; // characters over a mark

/** @typedef {{step: number, text: string, color: string}} Flag a mark, as it is drawn */

/**
 * @typedef {object} Series
 * @property {number[][]} points steps and values
 * @property {number[]} steps the first and the last
 * @property {number[]} range the least value and the greatest
 * @property {string} color
 */

/**
 * Rounding noise is drawn as the flat line that it is.
 * @param {number[]} range
 */
export function isFlat([low, high]) {
    return !(high - low > Math.max(1e-5 * Math.abs(high), 1e-12));
}

/**
 * Round numbers within a range.
 * @param {number[]} range
 * @param {number} most
 * @param {number} leastGap
 */
function ticksFor([low, high], most, leastGap = 0) {
    if (isFlat([low, high])) return [low];
    const gap = Math.max(roundUp((high - low) / most), leastGap), first = Math.ceil(low / gap);
    const length = Math.floor(high / gap) - first + 1;
    return Array.from({length}, (_, i) => Number(((first + i) * gap).toPrecision(12)));
}

export class Plot {
    /**
     * Clears the canvas.
     * @param {HTMLCanvasElement} canvas
     * @param {Series} series
     * @param {boolean} hasAxes
     */
    constructor(canvas, series, hasAxes) {
        const {clientWidth: width, clientHeight: height} = canvas, margins = hasAxes ? AXIS_MARGINS : BARE_MARGINS;
        this.series = series;
        this.hasAxes = hasAxes;
        this.box = {...margins, right: width - margins.right, bottom: height - margins.bottom};
        this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
        Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
        this.pen.scale(devicePixelRatio, devicePixelRatio);
        this.pen.font = "11px system-ui, sans-serif";
    }

    /** @param {number} step */
    x(step) {
        const {left, right} = this.box, [first, last] = this.series.steps;
        return left + (right - left) * (step - first) / (last - first || 1);
    }

    /** @param {number} value */
    y(value) {
        const {top, bottom} = this.box, {range} = this.series, [low, high] = range;
        return top + (bottom - top) * (isFlat(range) ? 0.5 : (high - value) / (high - low));
    }

    /** @param {number} x */
    stepAt(x) {
        const {left, right} = this.box, [first, last] = this.series.steps;
        return first + (last - first) * (x - left) / (right - left);
    }

    /**
     * @param {Flag[]} flags
     * @param {number[]} point the step and the value to put a dot on
     */
    draw(flags, [step, value]) {
        const {pen} = this;
        if (this.hasAxes) this.#drawAxes();
        this.#drawFlags(flags);
        this.#drawLine();
        pen.fillStyle = "#fff";
        pen.beginPath();
        pen.arc(this.x(step), this.y(value), this.hasAxes ? 3.5 : 2.5, 0, 2 * Math.PI);
        pen.fill();
    }

    #drawLine() {
        const {pen, box: {top, bottom}, series: {points, color}} = this;
        const line = new Path2D(), shade = pen.createLinearGradient(0, top, 0, bottom);
        for (const [step, value] of points) line.lineTo(this.x(step), this.y(value));
        Object.assign(pen, {strokeStyle: color, lineWidth: 1.5, lineJoin: "round"});
        pen.stroke(line);
        line.lineTo(this.x(points[points.length - 1][0]), bottom);
        line.lineTo(this.x(points[0][0]), bottom);
        shade.addColorStop(0, `${color}48`);
        shade.addColorStop(1, `${color}00`);
        pen.fillStyle = shade;
        pen.fill(line);
    }

    #drawAxes() {
        const {pen, box: {left, right, top, bottom}, series: {steps, range}} = this;
        const values = ticksFor(range, 7), ticks = ticksFor(steps, (right - left) / 70, 1);
        pen.fillStyle = GRID;
        for (const value of values) pen.fillRect(left, Math.round(this.y(value)), right - left, 1);
        for (const step of ticks) pen.fillRect(Math.round(this.x(step)), top, 1, bottom - top);
        Object.assign(pen, {fillStyle: FAINT, textAlign: "right"});
        for (const value of values)
            pen.fillText(isFlat(range) ? formatNumber(value) : String(value), left - 8, this.y(value) + 4, left - 8);
        pen.textAlign = "center";
        for (const step of ticks) pen.fillText(formatNumber(step), this.x(step), bottom + 16);
        pen.fillText("step", (left + right) / 2, bottom + 33);
    }

    /**
     * From the newest, since a name that would cover another is left out.
     * @param {Flag[]} flags
     */
    #drawFlags(flags) {
        const {pen, box: {left, right, top, bottom}} = this;
        let free = right;
        pen.textAlign = "right";
        for (const {step, text, color} of flags.toReversed()) {
            const x = Math.round(this.x(step));
            if (x < left || x > right) continue;
            pen.fillStyle = color;
            for (let y = top; y < bottom; y += 6) pen.fillRect(x, y, 1, 3);
            const name = text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME - 1)}…` : text;
            const {width} = pen.measureText(name);
            const end = Math.min(Math.max(x + width / 2, left + width), right);
            if (!this.hasAxes || end > free) continue;
            pen.fillText(name, end, top - 8);
            free = end - width - 12;
        }
    }
}
