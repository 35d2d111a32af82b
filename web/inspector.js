/* The card of the selected agent, and the scripts' log. */

/** @import {Stage} from "./stage.js" */
import {byId, formatNumber, make, setText} from "./dom.js";

const LOG_LINES = 200;

/** @param {string[][] | null} fields names and values; null once the agent has gone */
function showFields(fields) {
    const list = byId("agent-state"), cells = (fields ?? [["state", "not in the world"]]).flat();
    if (list.children.length !== cells.length) list.replaceChildren(...cells.map((_, i) => make(i % 2 ? "dd" : "dt")));
    cells.forEach((text, i) => setText(/** @type {HTMLElement} */ (list.children[i]), text));
}

/**
 * Keeps the end in view, unless the reader has scrolled away from it.
 * @param {HTMLElement} box
 * @param {string[]} lines
 */
function showLines(box, lines) {
    const atEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 8;
    setText(box, lines.join("\n"));
    if (atEnd) box.scrollTop = box.scrollHeight;
}

/** @param {string} text with long numbers that would flicker */
const shorten = text =>
    text.replace(/(?<![\w."])-?\d+\.\d{4,}(e[-+]?\d+)?/g, number => String(Number(Number(number).toPrecision(5))));

/**
 * A live agent, as the engine describes it.
 * @param {string | null} state lines of "name: value"
 * @param {string[]} log
 */
export function showAgent(state, log) {
    showFields(state?.trimEnd().split("\n").map(line => {
        const [name, ...value] = line.split(": ");
        return [name, shorten(value.join(": "))];
    }) ?? null);
    byId("agent-log").hidden = !log.length;
    showLines(byId("agent-log"), log);
}

/**
 * A recorded agent, from what the frame holds.
 * @param {Stage} stage
 */
export function showRecordedAgent(stage) {
    const found = stage.findSelected(), {scene, selected} = stage;
    if (!found || !scene || !selected) return showFields(null);
    const {track: {to, direction, frame}, index} = found, group = scene.groups[selected.group];
    const position = [...to.subarray(3 * index, 3 * index + scene.dimensions)].map(part => formatNumber(part));
    const degrees = Math.round(Math.atan2(direction[3 * index + 1], direction[3 * index]) * 180 / Math.PI);
    showFields([["body", group.body], ["position", `[${position.join(", ")}]`], ["heading", `${degrees}°`],
        ...frame?.columns?.map((values, i) => [group.columns[i], formatNumber(values[index])]) ?? []]);
}

/** @type {string[]} */
let logged = [];

/** @param {string[] | null} lines to add; null empties the log */
export function showLog(lines) {
    logged = lines ? [...logged, ...lines].slice(-LOG_LINES) : [];
    byId("log").hidden = !logged.length;
    showLines(byId("log-lines"), logged);
}
