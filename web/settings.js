/* A control for every live setting, made from what the setting tables say of it. */

/** @import {Yardsticks} from "./range.js" */
/** @import {Scene, Setting} from "./types.js" */
import {byId, make, setSlider, withCode} from "./dom.js";
import {NOTCHES, Range} from "./range.js";
import {unitOf} from "./units.js";

const RULE_MAPS = ["let", "set", "rate", "noise", "deposit"];
const MODEL = /\.behaviors\.|^(formation|fields)\./; // the first section with such a setting starts open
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
function typeOf({type, value, help}) {
    const isWritten = type === "number" && help.includes("expression") && Number.isNaN(Number(value));
    return isWritten || type === "list of expressions" ? "expression" : type;
}

/**
 * A rule's maps are offered entry by entry. Only a group with something that listens needs a radio and sensors, and
 * only quadrotors feel the wind.
 * @param {Setting[]} settings
 * @param {Scene} scene
 */
function thoseThatApply(settings, {groups}) {
    const groupOf = (/** @type {string} */ path) => path.split(".")[1];
    const listening = new Set(settings.filter(({path}) => /\.(globals$|follow\.|policy\.)/.test(path))
        .map(({path}) => groupOf(path)));
    return settings.filter(({path, type}) => (type !== "map" || path.endsWith(".globals")) &&
        (path !== "world.wind" || groups.some(({body}) => body === "quadrotor")) &&
        (!/^groups\.[^.]+\.(radio|sensors)\./.test(path) || listening.has(groupOf(path))));
}

/**
 * "groups.birds.behaviors.cohesion.weight" is `weight`, under `cohesion`, in `birds`.
 * @param {string} path
 */
function placeOf(path) {
    const parts = path.split("."), inGroup = parts[0] === "groups";
    const [section, ...rest] = parts.length === 1 ? ["run", path] : parts.slice(inGroup ? 1 : 0);
    if (inGroup && rest[0] === "behaviors") rest.shift();
    if (rest.length === 3 && RULE_MAPS.includes(rest[1]))
        return {section, heading: rest[0], label: `${rest[1]} ${rest[2]}`};
    return {section, heading: rest.slice(0, -1).join(" "), label: rest[rest.length - 1].replaceAll("_", " ")};
}

/**
 * Parameters come first, then groups, and the run's own settings last. In a group, the body comes after the behaviours.
 * @param {Setting} setting
 */
function rankOf({path}) {
    const [first, , part, more] = path.split(".");
    if (first === "parameters") return -1;
    if (first === "groups") return !more ? 0 : part === "behaviors" ? 1 : 2;
    return first === "targets" ? 4 : path.includes(".") ? 3 : 5;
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
 * Text that is refused stays, with the reason under it, until it is mended or Escape puts back what is running.
 * @param {Setting} setting
 * @param {(value: string) => void} change
 * @returns {Control}
 */
function expressionControl({path}, change) {
    const box = make("textarea", {ariaLabel: path, placeholder: "not set", spellcheck: false, rows: 2});
    const reason = make("p", {role: "alert"});
    let running = "";
    const mark = (why = "") => {
        reason.replaceChildren(...withCode(why));
        box.ariaInvalid = why ? "true" : null;
    };
    box.onchange = () => {
        mark();
        box.value = box.value.replaceAll("\n", " ");
        change(box.value);
    };
    box.onkeydown = event => {
        if (event.key === "Escape") {
            box.value = running;
            mark();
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
    const refuse = (/** @type {string} */ why) => {
        const cause = why.replace(`${path}=${box.value}: `, ""), quoted = /`([^`]+)`/.exec(cause)?.[1];
        const start = quoted ? box.value.indexOf(quoted) : -1;
        mark(cause);
        reason.scrollIntoView({block: "nearest"});
        box.focus();
        if (quoted && start >= 0) box.setSelectionRange(start, start + quoted.length);
    };
    return {element: make("div", {className: "expression"}, box, reason), show, refuse};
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
    slider.oninput = () => {
        const value = String(range.valueAt(slider.valueAsNumber));
        setSlider(slider, slider.valueAsNumber);
        box.show(value);
        change(value);
    };
    return {element: make("div", {className: "number"}, slider, box.element), show: text => {
        const isAll = parseFloat(text) === ALL;
        const value = isAll ? range.high : parseFloat(text);
        if (slider.matches(":active")) return;
        if (value < range.low || value > range.high) range = new Range(setting, value, yardsticks);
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

export class Settings {
    /** @type {Map<string, Setting>} */
    byPath = new Map();
    /** @type {Map<string, Control>} */
    #controls = new Map();
    /** @type {Map<string, string>} that each path's control is made for */
    #types = new Map();

    /** @param {(path: string, value: string) => void} change */
    constructor(change) {
        this.change = change;
    }

    clear() {
        this.byPath.clear();
        this.#controls.clear();
        this.#types.clear();
        byId("setting-list").replaceChildren();
    }

    /**
     * Whether a control shows why its value was refused.
     * @param {string | undefined} path
     * @param {string} why
     */
    refuse(path, why) {
        const refuse = this.#controls.get(path ?? "")?.refuse;
        refuse?.(why);
        return Boolean(refuse);
    }

    /**
     * @param {Setting[]} all
     * @param {Scene} scene
     */
    show(all, scene) {
        const settings = thoseThatApply(all, scene);
        const known = settings.length === this.byPath.size &&
            settings.every(setting => this.#types.get(setting.path) === typeOf(setting));
        if (!known) this.clear();
        for (const setting of settings) {
            this.byPath.set(setting.path, setting);
            this.#types.set(setting.path, typeOf(setting));
            this.#controls.get(setting.path)?.show(setting.value ?? "");
        }
        if (known) return;
        /** @type {Map<string, string[]>} */
        const sections = new Map();
        for (const {path} of [...settings].sort((a, b) => rankOf(a) - rankOf(b))) {
            const {section} = placeOf(path), paths = sections.get(section) ?? [];
            paths.push(path);
            sections.set(section, paths);
        }
        const first = [...sections].find(([, paths]) => paths.some(path => MODEL.test(path)))?.[0];
        const opened = ["parameters", first, "medium"];
        byId("setting-list").append(...[...sections].map(([name, paths]) =>
            this.#section(name, paths, opened.includes(name), scene)));
    }

    /**
     * Its rows are made when it is first opened: a large formation has thousands.
     * @param {string} name
     * @param {string[]} paths
     * @param {boolean} open
     * @param {Scene} scene
     */
    #section(name, paths, open, scene) {
        const section = make("details", {open}, make("summary", {}, name));
        section.ontoggle = () => {
            section.ontoggle = null;
            this.#fill(section, paths.flatMap(path => this.byPath.get(path) ?? []), scene);
        };
        return section;
    }

    /**
     * @param {string} path
     * @param {Scene} scene
     * @returns {Yardsticks}
     */
    #yardsticksFor(path, {size, groups}) {
        const group = groups.find(({name}) => path.startsWith(`groups.${name}.`));
        const speed = Number(group && this.byPath.get(`groups.${group.name}.body.max_speed`)?.value);
        return {width: size ? Math.hypot(...size) : Infinity, sight: group?.sight ?? NaN, speed};
    }

    /**
     * Settings that have no value or no effect yet wait behind a button, as does the whole of `globals`.
     * @param {HTMLElement} section
     * @param {Setting[]} settings
     * @param {Scene} scene
     */
    #fill(section, settings, scene) {
        const scripted = settings.some(({path}) => path.endsWith(".globals"));
        const undamped = settings.some(({path, value}) => path.endsWith(".body.damping.factor") && value === "1");
        const isSpare = (/** @type {Setting} */ {path, value}) =>
            value === null || path.endsWith(".globals") || (undamped && path.includes(".body.damping.")) ||
            (!scripted && /^groups\.[^.]+\.(radio|sensors)\./.test(path));
        let title = make("h3");
        for (const setting of settings) {
            const {path, help, value} = setting, {heading, label} = placeOf(path);
            const control = controlFor(setting, text => this.change(path, text), this.#yardsticksFor(path, scene));
            const className = isSpare(setting) ? "row spare" : "row";
            if (heading !== title.textContent) section.append(title = make("h3", {className: "spare"}, heading));
            if (!isSpare(setting)) title.className = "";
            control.show(value ?? "");
            this.#controls.set(path, control);
            section.append(make("div", {className, title: `${path}\n${help}`},
                make("span", {}, make("span", {}, label), make("small", {}, unitOf(setting, scene))), control.element));
        }
        const spare = settings.filter(isSpare).length;
        const more = make("button", {}, `Show ${spare} more`);
        more.onclick = () => {
            section.classList.add("all");
            more.remove();
        };
        if (spare) section.append(more);
    }
}
