/* A control for every live setting, made from what the setting tables say of it. */

/** @import {Yardsticks} from "./range.js" */
/** @import {Scene, Setting} from "./types.js" */
import {byId, make} from "./dom.js";
import {SettingRow, typeOf} from "./setting_row.js";
import {unitOf} from "./units.js";

const RULE_MAPS = ["let", "set", "rate", "noise", "deposit"];
const MODEL = /\.behaviors\.|^(formation|fields)\./; // the first section with such a setting starts open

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

export class Settings {
    /** @type {Map<string, Setting>} */
    byPath = new Map();
    /** @type {Map<string, SettingRow>} */
    #rows = new Map();
    /** @type {Map<string, HTMLDetailsElement>} */
    #sections = new Map();
    /** @type {Record<string, string>} */
    #written = {};
    /** @type {Map<string, string>} that each path's control is made for */
    #types = new Map();

    /** @param {(path: string, value: string) => void} change */
    constructor(change) {
        this.change = change;
    }

    /** For another scenario, whose sections are open as it suits. */
    open() {
        this.#sections.clear();
        this.#clear();
    }

    #clear() {
        for (const map of [this.byPath, this.#rows, this.#types]) map.clear();
        byId("setting-list").replaceChildren();
    }

    /**
     * Whether a control shows why its value was refused.
     * @param {string | undefined} path
     * @param {string} why
     */
    refuse(path, why) {
        const row = this.#rows.get(path ?? "");
        row?.refuse(why);
        return Boolean(row);
    }

    /**
     * Marks each setting that differs from the files by a hand's doing, and its section.
     * @param {Record<string, string>} written the files' values of those that a hand has changed
     */
    markEdits(written = this.#written) {
        const isEdited = (/** @type {string} */ path) =>
            path in written && this.byPath.has(path) && (this.byPath.get(path)?.value ?? "") !== written[path];
        const paths = Object.keys({...this.#written, ...written});
        const sections = new Set(paths.filter(isEdited).map(path => placeOf(path).section));
        for (const path of paths) this.#rows.get(path)?.markEdit(isEdited(path) ? written[path] : null);
        for (const [name, section] of this.#sections) section.classList.toggle("edited", sections.has(name));
        this.#written = written;
    }

    /**
     * @param {Setting[]} all
     * @param {Scene} scene
     */
    show(all, scene) {
        const settings = thoseThatApply(all, scene);
        const known = settings.length === this.byPath.size &&
            settings.every(setting => this.#types.get(setting.path) === typeOf(setting));
        if (!known) this.#clear();
        for (const setting of settings) {
            this.byPath.set(setting.path, setting);
            this.#types.set(setting.path, typeOf(setting));
            this.#rows.get(setting.path)?.control.show(setting.value ?? "");
        }
        if (!known) this.#layOut(settings, scene);
        this.markEdits();
    }

    /**
     * @param {Setting[]} settings
     * @param {Scene} scene
     */
    #layOut(settings, scene) {
        /** @type {Map<string, string[]>} */
        const sections = new Map();
        for (const {path} of [...settings].sort((a, b) => rankOf(a) - rankOf(b))) {
            const {section} = placeOf(path), paths = sections.get(section) ?? [];
            paths.push(path);
            sections.set(section, paths);
        }
        const first = [...sections].find(([, paths]) => paths.some(path => MODEL.test(path)))?.[0];
        const opened = ["parameters", first, "medium"];
        this.#sections = new Map([...sections].map(([name, paths]) =>
            [name, this.#section(name, paths, this.#sections.get(name)?.open ?? opened.includes(name), scene)]));
        byId("setting-list").append(...this.#sections.values());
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
            this.markEdits();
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
            const {path} = setting, {heading, label} = placeOf(path);
            const about = {label, unit: unitOf(setting, scene), yardsticks: this.#yardsticksFor(path, scene)};
            const row = new SettingRow(setting, about, text => this.change(path, text));
            if (heading !== title.textContent) section.append(title = make("h3", {className: "spare"}, heading));
            if (!isSpare(setting)) title.className = "";
            row.element.classList.toggle("spare", isSpare(setting));
            this.#rows.set(path, row);
            section.append(row.element);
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
