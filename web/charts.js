/* A small chart for each measure, any of which opens large. */

/** @import {Flag} from "./plot.js" */
/** @import {Live, Mark, Replay, Scene} from "./types.js" */
import {byId, cssColor, formatNumber, make, setText, withCode} from "./dom.js";
import {isFlat, Plot} from "./plot.js";

const PERIOD = 160; // milliseconds between redraws
const [BY_HAND, BY_EVENT] = ["#8793ad", "#ffb454"];

/**
 * @typedef {object} Chart
 * @property {string} name
 * @property {string} meaning
 * @property {string} color
 * @property {number[]} range of all the values that have come, even in rows that were thinned away since
 * @property {HTMLCanvasElement} canvas
 * @property {HTMLElement} value
 * @property {HTMLElement} note
 */

/**
 * A group's measures have its colour, and no other measure has a colour that could be taken for a group's.
 * @param {string} name
 * @param {Scene} scene
 */
function colorOf(name, {groups, palette}) {
    return cssColor(groups.find(group => name.startsWith(`${group.name}.`))?.color ?? palette.text);
}

/**
 * @param {string} name
 * @param {Live | Replay} run
 */
function meaningOf(name, {scene, meanings}) {
    const [subject, ...rest] = name.split("."), isField = scene.fields.some(({scale}) => scale.name === subject);
    return meanings[name] ?? meanings[`${isField ? "FIELD" : "GROUP"}.${rest.join(".")}`] ?? "";
}

/**
 * @param {Mark} mark
 * @param {string} color
 * @returns {Flag}
 */
function flagOf({step, text}, color) {
    return {step, color, text: text.replaceAll(/(?<=^|; )(?:groups|parameters)\.([^.\s]+)(?:\.behaviors\b)?/g, "$1")};
}

export class Charts {
    /** @type {number[][]} a step, then the measures */
    rows = [];
    /** @type {Chart[]} */
    #charts = [];
    /** @type {Flag[]} in order of step */
    #flags = [];
    /** @type {number | null} the step that a replay has reached, and the one under the mouse */
    #cursor = null;
    /** @type {number | null} */
    #hover = null;
    #large = 0; // the number of the chart that the dialog shows
    #dialog = /** @type {HTMLDialogElement} */ (byId("chart"));
    #largeCanvas = /** @type {HTMLCanvasElement} */ (byId("chart-canvas"));
    #pending = false;

    constructor() {
        const observer = new ResizeObserver(() => this.#redraw());
        for (const element of [byId("charts"), this.#largeCanvas]) observer.observe(element);
    }

    /** @param {Live | Replay} run */
    open(run) {
        const names = run.measures;
        if (names.join() !== this.#charts.map(({name}) => name).join()) this.#dialog.close();
        this.rows = [];
        this.mark(run.type === "replay" ? run.events : [], []);
        this.#cursor = this.#hover = null;
        this.#charts = names.map(name => ({name, meaning: meaningOf(name, run), color: colorOf(name, run.scene),
            range: [Infinity, -Infinity], canvas: make("canvas"), value: make("output"), note: make("small")}));
        byId("measures").hidden = !names.length;
        /* Many measures of one subject share its name, and go two abreast. */
        const subject = names[0]?.split(".")[0];
        const dense = names.length > 4 && names.every(name => name.startsWith(`${subject}.`));
        setText(byId("measures-title"), dense ? `Measures of ${subject}` : "Measures");
        byId("charts").classList.toggle("dense", dense);
        byId("charts").replaceChildren(...this.#charts.map(({name, meaning, canvas, value, note}, i) => {
            const title = make("button", {}, dense ? name.slice(subject.length + 1) : name);
            return make("figure", {title: `${name}\n${meaning}`.trim(), onclick: () => this.#enlarge(i)},
                make("figcaption", {}, title, note, value), canvas);
        }));
        if (run.type === "replay") this.add(0, run.table);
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
        table.forEach((value, at) => {
            const chart = this.#charts[at % width - 1];
            if (chart && Number.isFinite(value))
                chart.range = [Math.min(chart.range[0], value), Math.max(chart.range[1], value)];
        });
        this.#refresh();
    }

    /**
     * @param {Mark[]} events of the scenario
     * @param {Mark[]} changes by hand
     */
    mark(events, changes) {
        const flags = [...changes.map(mark => flagOf(mark, BY_HAND)), ...events.map(mark => flagOf(mark, BY_EVENT))]
            .sort((a, b) => a.step - b.step);
        if (JSON.stringify(flags) === JSON.stringify(this.#flags)) return;
        this.#flags = flags;
        byId("chart-marks").replaceChildren(...flags.map(({step, text, color}) => {
            const when = make("b", {}, `${color === BY_HAND ? "you" : "event"}, step ${formatNumber(step)}`);
            when.style.color = color;
            return make("li", {}, when, " ", make("span", {}, text));
        }));
        this.#redraw();
    }

    /** @param {number} step */
    pointAt(step) {
        this.#cursor = step;
        this.#refresh();
    }

    /** @param {number} i */
    #enlarge(i) {
        const {name, meaning} = this.#charts[i];
        this.#large = i;
        setText(byId("chart-name"), name);
        byId("chart-meaning").replaceChildren(...withCode(meaning));
        this.#dialog.open = true; // not modal, so that sliders and keys still work
        this.#hoverAt(null);
    }

    /** @param {number | null} step */
    #hoverAt(step) {
        this.#hover = step;
        this.#refresh();
    }

    /**
     * The step and the value that a chart's number shows.
     * @param {number} i
     */
    #pointOf(i) {
        const step = this.#hover ?? this.#cursor ?? Infinity;
        const row = this.rows.findLast(each => each[0] <= step && each[i + 1] !== Infinity) ?? this.rows[0];
        return row ? [row[0], row[i + 1]] : [NaN, NaN];
    }

    /** Numbers change at once, so that they agree with the frame. One that is of another step says so. */
    #refresh() {
        this.#charts.forEach(({value, note, range}, i) => {
            const [step, number] = this.#pointOf(i), when = `step ${formatNumber(step)}`;
            const isElsewhere = this.#hover !== null || step !== (this.#cursor ?? step);
            const span = isFlat(range) ? "" : range.map(end => formatNumber(end, 3)).join(" – ");
            setText(value, formatNumber(number));
            setText(note, isElsewhere ? when : span);
            note.classList.toggle("elsewhere", isElsewhere);
            if (i === this.#large) setText(byId("chart-value"), `${formatNumber(number, 6)} at ${when}`);
        });
        this.#redraw();
    }

    #redraw() {
        if (this.#pending) return;
        this.#pending = true;
        setTimeout(() => {
            this.#pending = false;
            this.#charts.forEach(({canvas}, i) => this.#draw(i, canvas, false));
            if (this.#dialog.open) this.#draw(this.#large, this.#largeCanvas, true);
        }, PERIOD);
    }

    /**
     * @param {number} i
     * @param {HTMLCanvasElement} canvas
     * @param {boolean} hasAxes
     */
    #draw(i, canvas, hasAxes) {
        if (!canvas.clientWidth || !this.rows.length) return;
        const points = this.rows.filter(row => Number.isFinite(row[i + 1])).map(row => [row[0], row[i + 1]]);
        const {range, color} = this.#charts[i], steps = [this.rows[0][0], this.rows[this.rows.length - 1][0]];
        const plot = new Plot(canvas, {points, steps, range, color}, hasAxes);
        if (points.length) plot.draw(this.#flags, this.#pointOf(i));
        canvas.onpointermove = event => this.#hoverAt(plot.stepAt(event.offsetX));
        canvas.onpointerleave = () => this.#hoverAt(null);
    }
}
