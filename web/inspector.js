/* The card of the selected agent, and the scripts' log. */

/** @import {Stage} from "./stage.js" */
/** @import {Card} from "./types.js" */
import {byId, formatNumber, make, setText} from "./dom.js";

const CLEARANCE = 24; // pixels between an agent and its card
const LOG_LINES = 1000;
/* A line of "name: value". A name in quotes may hold anything. */
const FIELD = /^( *"(?:\\.|[^"\\\n])*"|[^\n]*?): ([^\n]*)/gm;

/** @type {Set<string>} the tables that have been opened, by the names that lead to them */
const opened = new Set();

/**
 * A name that is indented belongs to the table above it, and is shown while that is open.
 * @param {string[][] | null} fields names and values; null once the agent has gone
 */
function showFields(fields) {
    const list = byId("agent-state"), rows = fields ?? [["state", "not in the world"]];
    const depthOf = (/** @type {number} */ i) => (rows[i]?.[0].search(/\S/) ?? 0) / 2;
    while (list.children.length > 2 * rows.length) list.lastElementChild?.remove();
    while (list.children.length < 2 * rows.length) list.append(make("dt"), make("dd"));
    /** @type {string[]} */
    const paths = [];
    rows.forEach(([name, value], i) => {
        const term = /** @type {HTMLElement} */ (list.children[2 * i]);
        const cell = /** @type {HTMLElement} */ (list.children[2 * i + 1]);
        paths.length = depthOf(i);
        term.hidden = cell.hidden = !paths.every(path => opened.has(path));
        const path = `${paths.at(-1) ?? ""}\n${name}`, isTable = depthOf(i + 1) > depthOf(i);
        paths.push(path);
        setText(term, name);
        setText(cell, value);
        cell.ariaExpanded = isTable ? String(opened.has(path)) : null;
        term.onclick = cell.onclick = !isTable ? null : () => {
            if (!opened.delete(path)) opened.add(path);
            showFields(fields);
        };
    });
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

/**
 * A live agent, as the engine describes it.
 * @param {Card} card
 */
export function showAgent({id, state, log}) {
    const fields = state ? [...state.matchAll(FIELD)].map(match => match.slice(1)) : null;
    setText(byId("agent-name"), `${fields?.find(([name]) => name === "group")?.[1] ?? "agent"} · ${id}`);
    showFields(fields);
    byId("agent-log").hidden = !log.length;
    showLines(byId("agent-log"), log);
}

/**
 * The fewest digits that give back a number of 32 bits.
 * @param {number} value
 */
function exactly(value) {
    const rounded = Array.from({length: 9}, (_, i) => Number(value.toPrecision(i + 1)));
    return String(rounded.find(each => Math.fround(each) === value) ?? value);
}

/**
 * A recorded agent, from what the frame holds.
 * @param {Stage} stage
 */
export function showRecordedAgent(stage) {
    const found = stage.findSelected(), {scene, selected} = stage;
    const group = found && scene?.groups[found.group];
    setText(byId("agent-name"), `${group?.name ?? "agent"} · ${selected}`);
    if (!found || !scene || !group) return showFields(null);
    const {track: {to, direction, frame}, index} = found;
    const position = [...to.subarray(3 * index, 3 * index + scene.dimensions)].map(part => formatNumber(part));
    const degrees = Math.round(Math.atan2(direction[3 * index + 1], direction[3 * index]) * 180 / Math.PI);
    showFields([["body", group.body], ["position", `[${position.join(", ")}]`], ["heading", `${degrees}°`],
        ...frame?.columns?.map((values, i) => [group.columns[i], exactly(values[index])]) ?? []]);
}

/**
 * The card goes to the far corner when it would cover its agent.
 * @param {Stage} stage
 */
export function keepCardClear(stage) {
    const found = stage.findSelected(), card = byId("agent"), {camera} = stage;
    if (!found) return;
    const [x, y] = camera.projector()(found.at);
    const isBehind = Math.abs(x - card.offsetLeft - card.offsetWidth / 2) < card.offsetWidth / 2 + CLEARANCE &&
        Math.abs(y - card.offsetTop - card.offsetHeight / 2) < card.offsetHeight / 2 + CLEARANCE;
    const isNarrow = camera.width < 2 * (card.offsetWidth + 2 * CLEARANCE);
    if (isBehind) card.classList.toggle("aside", isNarrow ? y > camera.height / 2 : x < camera.width / 2);
}

/** @type {string[]} */
let logged = [];

/** @param {string[] | null} lines to add; null empties the log */
export function showLog(lines) {
    logged = lines ? [...logged, ...lines] : [];
    if (logged.length > LOG_LINES) logged = ["… earlier lines left out …", ...logged.slice(-LOG_LINES)];
    byId("log").hidden = !logged.length;
    showLines(byId("log-lines"), logged);
}
