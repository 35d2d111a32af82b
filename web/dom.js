/* Small helpers for the page. Users' text only ever enters it as text nodes. */

/** @param {string} id */
export function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
    return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

/** @param {string} text in which backticks mark code */
export function withCode(text) {
    return text.split("`").map((part, i) => i % 2 ? make("code", {}, part) : part);
}

/**
 * Leaves the page alone, and so any selection in it, if the text is there already.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
    if (element.textContent !== text) element.textContent = text;
}

/**
 * Moves a slider, and the coloured part of its track.
 * @param {HTMLInputElement} slider
 * @param {number} value
 */
export function setSlider(slider, value) {
    slider.valueAsNumber = value;
    const share = (slider.valueAsNumber - Number(slider.min)) / (Number(slider.max) - Number(slider.min) || 1);
    slider.style.setProperty("--filled", `${100 * share}%`);
}

/** @param {number} color */
export function cssColor(color) {
    return `#${color.toString(16).padStart(6, "0")}`;
}

const GROUPED = new Intl.NumberFormat("en-US", {maximumFractionDigits: 0});

/**
 * @param {number} value
 * @param {number} digits significant ones
 */
export function formatNumber(value, digits = 4) {
    if (!Number.isFinite(value)) return "–";
    const size = Math.abs(value);
    if (size >= 1e12 || (size > 0 && size < 1e-4)) return value.toExponential(digits - 2);
    const whole = Number.isInteger(value) || size >= 10 ** Math.min(digits, 3) - 0.5;
    return whole ? GROUPED.format(value + 0) : value.toPrecision(digits);
}

/**
 * The least of 1, 2 and 5 times a power of ten that is no smaller.
 * @param {number} value
 */
export function roundUp(value) {
    const power = 10 ** Math.floor(Math.log10(value));
    return Number((power * ([1, 2, 5].find(factor => factor * power >= value) ?? 10)).toPrecision(1));
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
    return Math.min(Math.max(value, low), high);
}

/** @param {string} text shown over the stage for a few seconds */
export function toast(text) {
    const note = make("p", {}, ...withCode(text));
    note.onanimationend = () => note.remove();
    byId("toasts").replaceChildren(note);
}
