/* Hands each message to the part of the page that shows it. */

/** @import {Card, Frame, Live, Message, Replay, Scene, Send, Setting, Status} from "./types.js" */
import {Charts} from "./charts.js";
import {byId, formatNumber, inputById, make, setText, toast, withCode} from "./dom.js";
import {Gallery} from "./gallery.js";
import {Gestures} from "./gestures.js";
import {keepCardClear, showAgent, showLog, showRecordedAgent} from "./inspector.js";
import {Legend} from "./legend.js";
import {LivePlayer} from "./live.js";
import {linksSuit} from "./picture.js";
import {ReplayPlayer} from "./replay.js";
import {Settings} from "./settings.js";
import {Stage} from "./stage.js";
import {isPhysical} from "./units.js";

/** @type {Record<string, string>} by the status in a run's summary; a run that has not ended has none */
const ENDINGS = {none: "unfinished", failed: "failed", interrupted: "interrupted"};

/** @param {string | null} text null takes it away */
export function showProblem(text) {
    byId("problem").hidden = text === null;
    setText(byId("problem-text"), text ?? "");
}

/**
 * @param {string} title
 * @param {string} text whose first line is a comment that gives its digest
 */
function download(title, text) {
    const href = URL.createObjectURL(new Blob([text], {type: "application/yaml"}));
    make("a", {href, download: `${title.replace(/\.\w+$/, "")}-saved.yaml`}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    toast(text.slice("# ".length, text.indexOf("\n")));
}

/**
 * @param {Scene} scene
 * @param {boolean} live
 * @param {boolean} touchable
 */
function hintFor({dimensions, groups, figures}, live, touchable) {
    const mouse = matchMedia("(hover: hover)").matches;
    if (live && !touchable && dimensions === 2 && figures.some(({kind}) => kind === "target")) return "Drag a target";
    if (!touchable) return `Drag to ${dimensions === 3 ? "orbit" : "pan"} · ${mouse ? "scroll" : "pinch"} to zoom`;
    if (groups.every(group => group.on_lattice)) return `${mouse ? "Click" : "Tap"} to start a wave`;
    if (!mouse) return "Press to attract · the burst scatters · tap to inspect";
    return "Press to attract · Shift or right button to scatter · click an agent to inspect it";
}

export class Viewer {
    stage = new Stage();
    charts = new Charts();
    legend = new Legend();
    /** @type {LivePlayer | ReplayPlayer | null} */
    player = null;

    /** @param {Send} send */
    constructor(send) {
        const {stage} = this;
        this.send = send;
        this.settings = new Settings((path, value) => send({do: "set", path, value}));
        this.gallery = new Gallery(stage.gpu, name => send(name ? {do: "open", name} : {do: "gallery"}));
        this.gestures = new Gestures(stage, id => this.select(id));
        stage.onCamera = () => {
            const {camera, looks} = stage;
            send({do: "look", rows: camera.rows(), width: camera.width, height: camera.height, field: looks.field});
            if (this.player instanceof ReplayPlayer) this.player.refresh();
        };
        stage.onDrawn = frames => {
            if (frames) send({do: "drawn", frames});
            byId("follow").ariaPressed = String(stage.following === "agent");
            this.legend.show(stage.picture);
            keepCardClear(stage);
        };
    }

    /** @param {Message} message */
    receive(message) {
        switch (message.type) {
            case "gallery":
                this.#enter("gallery", "");
                this.stage.open(null);
                return this.gallery.open(message.examples);
            case "preview": return this.gallery.show(message);
            case "live": return this.#openLive(message);
            case "replay": return this.#openReplay(message);
            case "frame": return this.#take(message);
            case "status": return this.#showStatus(message);
            case "settings": return this.#showSettings(message.settings);
            case "measures": return this.charts.add(message.first_row, message.table);
            case "agent":
                return message.id === this.stage.selected ? this.#showAgent(message) : undefined;
            case "log": return showLog(message.lines);
            case "notice": return this.settings.refuse(message.path, message.text) || toast(message.text);
            case "problem": return showProblem(message.text);
            case "scenario": return download(this.stage.scene?.title ?? "", message.yaml);
        }
    }

    /** @param {number | null} id */
    select(id) {
        const {stage} = this;
        stage.selected = id;
        stage.follow(id === null && stage.following === "agent" ? null : stage.following);
        this.send({do: "inspect", id});
        byId("agent").hidden = id === null;
        if (id === null) return;
        byId("agent-log").hidden = true;
        showRecordedAgent(stage);
    }

    /**
     * Selects an agent, and brings it into a view that does not hold the whole world.
     * @param {string} id as it was typed
     */
    find(id) {
        if (!/^\s*\d{1,9}\s*$/.test(id)) return id && toast("An agent's id is a whole number");
        this.select(Number(id));
        if (!this.stage.following) this.stage.follow("agent");
    }

    /** @param {number} number of the field to draw, or -1 */
    chooseField(number) {
        this.stage.restyle({field: number});
        this.stage.onCamera(); // which asks for its cells
    }

    /** @param {Scene} scene */
    #offerFields({fields}) {
        const shown = fields.findIndex(field => field.shown);
        const choices = [...fields.map(({scale}, number) => ({name: scale.name, number})), {name: "none", number: -1}];
        byId("field").replaceChildren(...choices.map(({name, number}) =>
            make("option", {value: String(number), selected: number === shown}, name)));
        byId("field-row").hidden = !fields.length;
        this.stage.restyle({field: shown});
    }

    /**
     * @param {string} mode
     * @param {string} title
     * @param {string | null} [purpose]
     */
    #enter(mode, title, purpose) {
        document.body.dataset.mode = mode;
        document.title = title ? `${title} · Throng` : "Throng";
        setText(byId("title"), title);
        setText(byId("ending"), "");
        byId("purpose").replaceChildren(...purpose ? withCode(purpose) : []);
        byId("retry").hidden = true;
        if (this.player instanceof ReplayPlayer) this.player.close();
        this.player = this.gestures.hand = null;
        byId("agent").hidden = true;
        showLog(null);
    }

    /** @param {Live} live */
    #openLive(live) {
        const {stage} = this, {scene, same_scenario: again} = live;
        this.#enter("live", scene.title, live.purpose);
        if (live.has_gallery) this.gallery.leaveFor(scene.title);
        stage.open(scene, again && stage.camera.solid === (scene.dimensions === 3));
        this.charts.open(live);
        this.player = this.gestures.hand = new LivePlayer(live, stage, this.settings, this.send);
        if (!again) this.#suit(scene, true);
    }

    /**
     * It comes again whenever the run's files change.
     * @param {Replay} replay
     */
    #openReplay(replay) {
        const {stage, player} = this, {scene, outcome} = replay;
        this.charts.open(replay);
        if (player instanceof ReplayPlayer && player.sceneChecksum === replay.scene_checksum) {
            player.extend(replay);
        } else {
            this.#enter("replay", scene.title, replay.purpose);
            stage.open(scene);
            this.player = new ReplayPlayer(replay, stage, this.send);
            this.#suit(scene, false);
        }
        setText(byId("ending"), outcome ? ENDINGS[outcome.status ?? "none"] ?? "" : "");
        showProblem(outcome?.error ?? null);
        showLog(null);
        showLog(outcome?.log ?? null);
    }

    /**
     * Sets the controls for a new scenario.
     * @param {Scene} scene
     * @param {boolean} live
     */
    #suit(scene, live) {
        const {stage, gestures} = this, touchable = live && scene.dimensions === 2 && scene.groups.length > 0;
        inputById("links").checked = linksSuit(scene);
        stage.restyle({links: inputById("links").checked});
        this.#offerFields(scene);
        this.settings.open();
        gestures.choose(touchable ? "touch" : "move");
        byId("hint").hidden = false;
        setText(byId("hint"), hintFor(scene, live, touchable));
    }

    /** @param {Card} card */
    #showAgent(card) {
        showAgent(card);
        keepCardClear(this.stage);
    }

    /** @param {Status} status */
    #showStatus(status) {
        if (this.player instanceof LivePlayer) this.player.showStatus(status);
        this.charts.mark(status.events, status.marks);
        this.settings.markEdits(status.written);
        byId("retry").hidden = !status.failed;
        if (status.culprit >= 0) this.select(status.culprit);
    }

    /** @param {Setting[]} settings */
    #showSettings(settings) {
        const {scene} = this.stage;
        if (!scene) return;
        this.settings.show(settings, scene);
        for (const group of scene.groups)
            group.sight = Number(this.settings.byPath.get(`groups.${group.name}.sight`)?.value) || group.sight;
    }

    /** @param {Frame} frame */
    #take(frame) {
        this.player?.take(frame);
        setText(byId("step-count"), formatNumber(frame.step));
        const time = frame.time.toFixed(frame.time < 100 ? 2 : 1), {scene} = this.stage;
        if (scene && isPhysical(scene)) setText(byId("time"), `${time} s`);
        else setText(byId("time"), frame.time === frame.step ? "" : `t = ${time}`);
        if (!(this.player instanceof ReplayPlayer)) return;
        this.charts.pointAt(frame.step);
        if (this.stage.selected !== null) showRecordedAgent(this.stage);
    }
}
