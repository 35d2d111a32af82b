/* Buttons, switches and their keys. */

/** @import {Viewer} from "./viewer.js" */
/** @import {Looks} from "./picture.js" */
import {byId, inputById, setSlider, toast} from "./dom.js";

const NUDGE = 60; // pixels

/** @type {Record<string, string>} the element that each key clicks */
const KEYS = {" ": "play", ".": "step", ",": "back", "r": "restart", "n": "reseed", "[": "slower", "]": "faster",
    "f": "fit", "t": "trails", "l": "links", "d": "marks", "i": "ids", "p": "toggle-panel", "s": "save", "g": "home",
    "?": "help", "Escape": "deselect"};

/** Only a page from this machine has a clipboard, so the digest is also selected. */
function copyDigest() {
    const digest = byId("digest");
    getSelection()?.selectAllChildren(digest);
    navigator.clipboard?.writeText(digest.textContent ?? "").then(() => toast("The digest is copied"), () => {});
}

/** @param {Viewer} viewer */
function wireButtons(viewer) {
    const {stage, gestures, send} = viewer;
    /** @type {Record<string, () => void>} */
    const actions = {
        "play": () => viewer.player?.toggle(),
        "step": () => viewer.player?.step(1),
        "back": () => viewer.player?.step(-1),
        "restart": () => viewer.player?.restart(),
        "retry": () => viewer.player?.restart(),
        "slower": () => viewer.player?.changeSpeed(-1),
        "faster": () => viewer.player?.changeSpeed(1),
        "reseed": () => send({do: "reseed"}),
        "undo": () => send({do: "reset"}),
        "save": () => send({do: "save"}),
        "home": () => send({do: "gallery"}),
        "stop-at-end": () => send({do: "stop_at_end", on: inputById("stop-at-end").checked}),
        "fit": () => stage.follow("world"),
        "follow": () => stage.follow(stage.following === "agent" ? null : "agent"),
        "deselect": () => viewer.select(null),
        "tool-touch": () => gestures.choose("touch"),
        "tool-scatter": () => gestures.choose("scatter"),
        "tool-move": () => gestures.choose("move"),
        "toggle-panel": () => {
            if (!document.body.classList.toggle("panel-toggled")) byId("panel").scrollTop = 0;
        },
        "help": () => /** @type {HTMLDialogElement} */ (byId("keys")).showModal(),
        "digest": copyDigest,
        "dismiss": () => byId("problem").hidden = true,
    };
    for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
    /* On an upright phone the panel peeps out, and a tap opens it. */
    byId("panel").onclick = () => {
        if (getComputedStyle(byId("panel")).cursor === "pointer") actions["toggle-panel"]();
    };
    byId("find").onchange = () => viewer.find(inputById("find").value);
}

/** @param {Viewer} viewer */
function wireLooks(viewer) {
    /** @param {Partial<Looks>} change */
    const restyle = change => {
        viewer.stage.restyle(change);
        viewer.legend.show(viewer.stage.picture);
    };
    for (const name of ["trails", "links", "marks", "ids"])
        byId(name).onchange = () => restyle({[name]: inputById(name).checked});
    byId("color-by").onchange = () => restyle({colorBy: /** @type {Looks["colorBy"]} */ (inputById("color-by").value)});
    byId("field").onchange = () => viewer.chooseField(Number(inputById("field").value));
    for (const slider of [inputById("size"), inputById("strength")]) {
        setSlider(slider, 0);
        slider.oninput = () => {
            setSlider(slider, slider.valueAsNumber);
            restyle({size: 2 ** inputById("size").valueAsNumber});
        };
    }
}

/** @param {Viewer} viewer */
function wireKeys({stage, gestures}) {
    const nextColors = () => {
        const menu = /** @type {HTMLSelectElement} */ (byId("color-by"));
        menu.selectedIndex = (menu.selectedIndex + 1) % menu.length;
        menu.dispatchEvent(new Event("change"));
    };
    /** @type {Record<string, () => void>} */
    const actions = {
        "+": () => stage.zoom(1.25),
        "=": () => stage.zoom(1.25),
        "-": () => stage.zoom(0.8),
        "ArrowLeft": () => stage.drag(NUDGE, 0, true),
        "ArrowRight": () => stage.drag(-NUDGE, 0, true),
        "ArrowUp": () => stage.drag(0, NUDGE, true),
        "ArrowDown": () => stage.drag(0, -NUDGE, true),
        "m": () => gestures.hand && gestures.choose(gestures.tool === "move" ? "touch" : "move"),
        "c": nextColors,
    };
    addEventListener("keydown", event => {
        const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
        const focused = /** @type {HTMLElement} */ (event.target), mode = document.body.dataset.mode;
        const taken = focused.matches("[type=text], textarea, select, #keys *") ||
            (key.startsWith("Arrow") && focused.matches("[type=range]")) ||
            (key === " " && focused.matches(":is(button, summary, [type=checkbox]):not(.clicked)"));
        if (taken || !stage.scene || event.metaKey || event.ctrlKey !== event.altKey) return;
        const element = KEYS[key] ? byId(KEYS[key]) : null;
        const chart = /** @type {HTMLDialogElement} */ (byId("chart"));
        if (key === "Escape" && chart.open) chart.close();
        else if (element && !element.hidden && (element.dataset.only ?? mode) === mode) element.click();
        else if (actions[key]) actions[key]();
        else return;
        event.preventDefault();
    });
    /* The space bar presses a button that Tab reached, but still pauses after one has been clicked. */
    addEventListener("pointerdown", event =>
        /** @type {Element} */ (event.target).closest("button, summary, input")?.classList.add("clicked"));
    addEventListener("focusout", event => /** @type {Element} */ (event.target).classList?.remove("clicked"));
}

/** @param {Viewer} viewer */
export function wireControls(viewer) {
    wireButtons(viewer);
    wireLooks(viewer);
    wireKeys(viewer);
}
