/* One setting in the panel: its name and unit, its control, and why a value was refused. */

/** @import {Yardsticks} from "./range.js" */
/** @import {Setting} from "./types.js" */
import {make, setSlider, withCode} from "./dom.js";
import {NOTCHES, Range} from "./range.js";

const ALL = 1e18; // the radius that is written `all`

/**
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {(value: string) => void} show
 * @property {(why: string) => void} [refuse] marks what was typed as wrong
 */

/**
 * A weight, say, is a number or an expression, and gets the control for the one that it is now.
 * @param {Setting} setting
 */
export function typeOf({type, value, help}) {
    const isWritten = type === "number" && help.includes("expression") && Number.isNaN(Number(value));
    return isWritten || type === "list of expressions" ? "expression" : type;
}

/**
 * @param {Setting} setting
 * @param {(value: string) => void} change
 * @returns {Control}
 */
function textControl({path}, change) {
    const box = make("input", {type: "text", ariaLabel: path, placeholder: "not set", spellcheck: false});
    box.onchange = () => {
        change(box.value);
        box.blur();
    };
    return {element: box, show: value => {
        if (document.activeElement !== box) box.value = value;
    }};
}

/**
 * Text that is refused stays until it is mended, or Escape puts back what is running.
 * @param {Setting} setting
 * @param {(value: string) => void} change
 * @returns {Control}
 */
function expressionControl({path}, change) {
    const box = make("textarea", {ariaLabel: path, placeholder: "not set", spellcheck: false, rows: 2});
    let running = "";
    box.onchange = () => {
        box.ariaInvalid = null;
        box.value = box.value.replaceAll("\n", " ").trim() || running; // an empty box is a slip: `null` removes it
        if (box.value !== running) change(box.value);
    };
    box.onkeydown = event => {
        if (event.key === "Escape") {
            box.value = running;
            box.ariaInvalid = null;
        } else if (event.key !== "Enter") {
            return;
        }
        event.preventDefault();
        box.blur();
    };
    const show = (/** @type {string} */ value) => {
        if (document.activeElement !== box && !box.ariaInvalid) box.value = value;
        running = value;
    };
    const refuse = (/** @type {string} */ cause) => {
        const quoted = /`([^`]+)`/.exec(cause)?.[1], start = quoted ? box.value.indexOf(quoted) : -1;
        box.ariaInvalid = "true";
        box.focus();
        if (quoted && start >= 0) box.setSelectionRange(start, start + quoted.length);
    };
    return {element: box, show, refuse};
}

/**
 * @param {Setting} setting
 * @param {(value: string) => void} changeExactly
 * @param {Yardsticks} yardsticks
 * @returns {Control}
 */
function numberControl(setting, changeExactly, yardsticks) {
    const slider = make("input", {type: "range", min: "0", max: String(NOTCHES), step: "5", ariaLabel: setting.path});
    /* To a script, 3 and 3.0 are different things. */
    const change = (/** @type {string} */ value) =>
        changeExactly(setting.type === "number" && /^-?\d+$/.test(value) ? `${value}.0` : value);
    const box = textControl(setting, change);
    const first = parseFloat(setting.value ?? "");
    let range = new Range(setting, first === ALL ? NaN : first, yardsticks);
    const slid = new Set([first]); // any other value was typed or set from elsewhere, and gets a range of its own
    slider.oninput = () => {
        const value = String(range.valueAt(slider.valueAsNumber));
        slid.add(Number(value));
        setSlider(slider, slider.valueAsNumber);
        box.show(value);
        change(value);
    };
    return {element: make("div", {className: "number"}, slider, box.element), show: text => {
        const isAll = parseFloat(text) === ALL;
        const value = isAll ? range.high : parseFloat(text);
        if (slider.matches(":active")) return;
        if (!isAll && Number.isFinite(value) && !slid.has(value)) {
            range = new Range(setting, value, yardsticks);
            slid.clear();
            slid.add(value);
        }
        const brief = Number(value.toPrecision(4)), isLong = Math.abs(brief) >= 1e6;
        if (isAll) box.show("all");
        else box.show(!Number.isFinite(value) || range.whole ? text : isLong ? brief.toExponential() : String(brief));
        slider.classList.toggle("unset", !Number.isFinite(value));
        if (range.valueAt(slider.valueAsNumber) !== value) slider.valueAsNumber = range.notchOf(value);
        setSlider(slider, slider.valueAsNumber);
    }};
}

/**
 * @param {Setting} setting
 * @param {(value: string) => void} change
 * @param {Yardsticks} yardsticks
 * @returns {Control}
 */
function controlFor(setting, change, yardsticks) {
    if (typeOf(setting) === "expression") return expressionControl(setting, change);
    if (setting.type === "number" || setting.type === "integer") return numberControl(setting, change, yardsticks);
    if (setting.type === "boolean") {
        const box = make("input", {type: "checkbox", ariaLabel: setting.path});
        box.onchange = () => change(String(box.checked));
        return {element: box, show: value => box.checked = value === "true"};
    }
    if (!setting.choices) return textControl(setting, change);
    const options = setting.choices.map(choice => make("option", {}, choice));
    const menu = make("select", {ariaLabel: setting.path}, ...options);
    menu.onchange = () => change(menu.value);
    return {element: menu, show: value => menu.value = value};
}

export class SettingRow {
    #reason = make("p", {role: "alert"});
    #undo = make("button", {className: "undo", hidden: true}, "↺");
    #sent = "";

    /**
     * @param {Setting} setting
     * @param {{label: string, unit: string, yardsticks: Yardsticks}} about
     * @param {(value: string) => void} send
     */
    constructor(setting, {label, unit, yardsticks}, send) {
        const name = make("span", {}, label, " ", make("small", {}, unit), this.#undo);
        this.path = setting.path;
        this.change = (/** @type {string} */ value) => {
            this.#reason.replaceChildren();
            send(this.#sent = value);
        };
        this.control = controlFor(setting, this.change, yardsticks);
        this.control.show(setting.value ?? "");
        this.element = make("div", {className: "row", title: `${setting.path}\n${setting.help}`},
            name, this.control.element, this.#reason);
        this.element.onkeydown = ({key}) => {
            if (key === "Escape") this.#reason.replaceChildren();
        };
    }

    /** @param {string} why */
    refuse(why) {
        const cause = why.replace(`${this.path}=${this.#sent}: `, "");
        this.#reason.replaceChildren(...withCode(cause));
        this.#reason.scrollIntoView({block: "nearest"});
        this.control.refuse?.(cause);
    }

    /** @param {string | null} written the files' value, if a hand has given another */
    markEdit(written) {
        this.element.classList.toggle("edited", written !== null);
        this.#undo.hidden = written === null;
        this.#undo.title = `Put back the file's ${written || "default"}`;
        this.#undo.onclick = () => {
            this.control.element.ariaInvalid = null;
            this.change(written || "null");
        };
    }
}
