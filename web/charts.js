/* A small chart for each measure, against the step. */

import {byId, cssColor, formatNumber, make, setText} from "./dom.js";

const PERIOD = 160; // milliseconds between redraws

export class Charts {
    /** @type {number[][]} a step, then the measures */
    rows = [];
    /** @type {{canvas: HTMLCanvasElement, value: HTMLElement, range: HTMLElement, color: string}[]} */
    #charts = [];
    /** @type {number | null} the step that a replay has reached, and the one under the mouse */
    #cursor = null;
    /** @type {number | null} */
    #hover = null;
    #pending = false;

    constructor() {
        new ResizeObserver(() => this.#redraw()).observe(byId("charts"));
    }

    /**
     * @param {string[]} names
     * @param {number[]} colors
     */
    open(names, colors) {
        this.rows = [];
        this.#cursor = this.#hover = null;
        this.#charts = names.map((_, i) => ({canvas: make("canvas"), value: make("output"), range: make("small"),
            color: cssColor(colors[i % colors.length])}));
        byId("measures").hidden = !names.length;
        /* Many measures of one subject share its name, and go two abreast. */
        const subject = names[0]?.split(".")[0];
        const dense = names.length > 4 && names.every(name => name.startsWith(`${subject}.`));
        const titles = dense ? names.map(name => name.slice(subject.length + 1)) : names;
        setText(byId("measures-title"), dense ? `Measures of ${subject}` : "Measures");
        byId("charts").classList.toggle("dense", dense);
        byId("charts").replaceChildren(...this.#charts.map(({canvas, value, range}, i) => {
            canvas.onpointermove = event => this.#hoverAt(event.offsetX / canvas.clientWidth);
            canvas.onpointerleave = () => this.#hoverAt(null);
            const caption = make("figcaption", {}, make("span", {title: names[i]}, titles[i]), range, value);
            return make("figure", {}, caption, canvas);
        }));
        this.#redraw();
    }

    /**
     * Replaces the rows from `first` on.
     * @param {number} first
     * @param {Float64Array} table rows, one after another
     */
    add(first, table) {
        const width = this.#charts.length + 1;
        this.rows.splice(first);
        for (let at = 0; at < table.length; at += width) this.rows.push([...table.subarray(at, at + width)]);
        this.#redraw();
    }

    /** @param {number} step */
    pointAt(step) {
        this.#cursor = step;
        this.#redraw();
    }

    /** @param {number | null} share of the width */
    #hoverAt(share) {
        const first = this.rows[0]?.[0] ?? 0, last = this.rows.at(-1)?.[0] ?? 0;
        this.#hover = share === null ? null : first + share * (last - first);
        this.#redraw();
    }

    #redraw() {
        if (this.#pending) return;
        this.#pending = true;
        setTimeout(() => {
            this.#pending = false;
            const step = this.#hover ?? this.#cursor ?? Infinity;
            this.#charts.forEach((_, i) => {
                const marked = this.rows.findLast(row => row[0] <= step && row[i + 1] !== Infinity) ?? this.rows[0];
                if (marked) this.#draw(i + 1, marked);
            });
        }, PERIOD);
    }

    /**
     * @param {number} column
     * @param {number[]} marked the row whose value is shown
     */
    #draw(column, marked) {
        const {canvas, value, range, color} = this.#charts[column - 1];
        const {clientWidth: width, clientHeight: height} = canvas;
        const rows = this.rows.filter(row => Number.isFinite(row[column])), values = rows.map(row => row[column]);
        setText(value, formatNumber(marked[column]));
        if (!width || !rows.length) return;
        const low = Math.min(...values), high = Math.max(...values);
        const first = this.rows[0][0], last = this.rows[this.rows.length - 1][0];
        /* Rounding noise is drawn as the flat line that it is. */
        const flat = high - low <= Math.max(1e-5 * Math.abs(high), 1e-12);
        const x = (/** @type {number[]} */ row) => 3 + (width - 6) * (row[0] - first) / (last - first || 1);
        const y = (/** @type {number[]} */ row) =>
            4 + (height - 8) * (flat ? 0.5 : (high - row[column]) / (high - low));
        const span = flat ? "" : `${formatNumber(low, 2)} – ${formatNumber(high, 2)}`;
        canvas.title = span;
        setText(range, this.#hover === null ? span : `step ${formatNumber(marked[0])}`);

        const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
        Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
        pen.scale(devicePixelRatio, devicePixelRatio);
        const line = new Path2D(), shade = pen.createLinearGradient(0, 0, 0, height);
        for (const row of rows) line.lineTo(x(row), y(row));
        Object.assign(pen, {strokeStyle: color, lineWidth: 1.5, lineJoin: "round"});
        pen.stroke(line);
        line.lineTo(x(rows[rows.length - 1]), height);
        line.lineTo(x(rows[0]), height);
        shade.addColorStop(0, `${color}48`);
        shade.addColorStop(1, `${color}00`);
        pen.fillStyle = shade;
        pen.fill(line);
        pen.fillStyle = "#fff";
        pen.beginPath();
        pen.arc(x(marked), y(marked), 2.5, 0, 2 * Math.PI);
        pen.fill();
    }
}
