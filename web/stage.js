/* The canvas: keeps the picture up to date, moves the camera, and says what is under a pixel. */

/** @import {Looks} from "./picture.js" */
/** @import {Frame, Scene} from "./types.js" */
import {Camera} from "./camera.js";
import {byId, clamp, cssColor, roundUp, setText} from "./dom.js";
import {Gpu} from "./gpu.js";
import {DEFAULT_LOOKS, Picture} from "./picture.js";
import {isPhysical} from "./units.js";

const AHEAD = [1, 0, 0];
const REACH = 14; // pixels within which a press finds a thing
const MOST_IDS = 2000;

/** @typedef {{group: number, id: number}} Agent */

export class Stage {
    camera = new Camera();
    gpu = new Gpu(/** @type {HTMLCanvasElement} */ (byId("world")));
    /** @type {Looks} */
    looks = {...DEFAULT_LOOKS};
    /** @type {Scene | null} */
    scene = null;
    /** @type {Picture | null} */
    picture = null;
    /** @type {number | null} an agent's id */
    selected = null;
    /** @type {{at: number[], evade: boolean} | null} */
    touch = null;
    /** @type {"world" | "agent" | null} what the camera keeps in view by itself */
    following = "world";

    /** Called with the number of frames that have been taken since the last picture. */
    onDrawn = (/** @type {number} */ _frames) => {};
    onCamera = () => {};

    #requested = false;
    #undrawn = 0;
    #arrival = 0;
    #glideTime = 0;
    #drawnAt = 0;
    #rows = "";
    #snap = true;

    constructor() {
        const element = byId("stage");
        new ResizeObserver(() => {
            if (!element.clientWidth || !element.clientHeight) return;
            Object.assign(this.camera, {width: element.clientWidth, height: element.clientHeight});
            this.camera.turnFor(this.scene?.size);
            this.#snap = true;
            this.redraw();
        }).observe(element);
        this.gpu.canvas.addEventListener("webglcontextrestored", () => this.redraw());
    }

    /**
     * The picture comes with the first frame.
     * @param {Scene | null} scene
     * @param {boolean} keepCamera
     */
    open(scene, keepCamera = false) {
        Object.assign(this, {scene, picture: null, selected: null, touch: null});
        this.camera.turnFor(scene?.size);
        if (!keepCamera) this.camera.resetOrbit();
        if (!keepCamera || this.following) this.following = "world";
        this.camera.solid = scene?.dimensions === 3;
        this.#snap = true;
        this.#rows = "";
    }

    /**
     * @param {Frame} frame
     * @param {number} glideTime in milliseconds; by default the time since the frame before
     */
    take(frame, glideTime = Math.min(performance.now() - this.#arrival, 250)) {
        if (this.picture) this.picture.take(frame);
        else if (this.scene) this.picture = new Picture(this.gpu, this.scene, frame, this.looks);
        this.#glideTime = glideTime;
        this.#arrival = performance.now();
        this.#undrawn++;
        this.redraw();
    }

    /** @param {Partial<Looks>} change */
    restyle(change) {
        Object.assign(this.looks, change);
        this.picture?.groups.forEach((_, g) => this.picture?.recolor(g));
        this.redraw();
    }

    /** @param {"world" | "agent" | null} what */
    follow(what) {
        this.following = what;
        this.redraw();
    }

    /**
     * @param {number} dx pixels
     * @param {number} dy
     * @param {boolean} orbit in 3-D
     */
    drag(dx, dy, orbit) {
        if (orbit && this.camera.solid) {
            this.camera.orbit(dx, dy);
            return this.redraw();
        }
        this.camera.pan(dx, dy);
        this.follow(null);
    }

    /** @param {number} factor */
    zoom(factor, x = this.camera.width / 2, y = this.camera.height / 2) {
        const {camera} = this, whole = this.picture ? camera.scaleFor(this.picture.box().size) : camera.scale;
        camera.zoomTo(clamp(camera.scale * factor, whole / 20, whole * 20000), x, y);
        this.follow(this.following === "agent" ? "agent" : null);
    }

    /**
     * @param {number} x
     * @param {number} y
     * @returns {Agent | null}
     */
    agentAt(x, y) {
        let found = null, least = Infinity;
        for (const [group, {id, shown}] of this.picture?.groups.entries() ?? []) {
            const reach = Math.max(REACH, (this.picture?.lengthOf(group) ?? 0) * this.camera.scale / 2);
            const {index, distance} = this.#nearest(id ? shown : [], x, y);
            if (!id || distance > Math.min(reach, least)) continue;
            least = distance;
            found = {group, id: id[index]};
        }
        return found;
    }

    /**
     * A target that is a single point.
     * @param {number} x
     * @param {number} y
     */
    targetAt(x, y) {
        for (const [f, {count, shown}] of this.picture?.figures.entries() ?? []) {
            const figure = this.scene?.figures[f];
            if (figure?.kind === "target" && count === 1 && this.#nearest(shown, x, y).distance <= REACH)
                return {name: figure.name, at: [...shown]};
        }
        return null;
    }

    /** The selected agent's group, its track and its index there, if it is in the frame. */
    findSelected() {
        if (this.selected === null || !this.picture) return null;
        for (const [group, track] of this.picture.groups.entries()) {
            const index = track.id?.indexOf(this.selected) ?? -1;
            if (index >= 0) return {group, track, index, at: [...track.shown.subarray(3 * index, 3 * index + 3)]};
        }
        return null;
    }

    redraw() {
        if (this.#requested) return;
        this.#requested = true;
        requestAnimationFrame(() => this.#draw());
    }

    /**
     * @param {ArrayLike<number>} points
     * @param {number} x
     * @param {number} y
     */
    #nearest(points, x, y) {
        const project = this.camera.projector(), nearest = {index: -1, distance: Infinity};
        for (let at = 0; at < points.length; at += 3) {
            const [u, v] = project(points, at), distance = Math.hypot(u - x, v - y);
            if (distance < nearest.distance) Object.assign(nearest, {index: at / 3, distance});
        }
        return nearest;
    }

    #draw() {
        const {picture, camera} = this, now = performance.now(), frames = this.#undrawn;
        this.#requested = false;
        this.#undrawn = 0;
        if (picture) {
            const share = this.#glideTime < 25 ? 1 : Math.min((now - this.#arrival + 8) / this.#glideTime, 1);
            const ease = 1 - Math.exp(-Math.min(now - this.#drawnAt, 100) / 160);
            const settled = this.#moveCamera(picture, this.#snap ? 1 : ease);
            this.#snap = false;
            this.#drawnAt = now;
            picture.draw(camera, Math.min(devicePixelRatio, 2), share);
            this.#drawPointers(picture);
            this.#drawLabels(picture);
            if (share < 1 || !settled) this.redraw();
            this.#reportCamera();
        }
        this.onDrawn(frames);
    }

    /**
     * Whether the camera has arrived.
     * @param {Picture} picture
     * @param {number} share of the way to go now
     */
    #moveCamera(picture, share) {
        const {camera} = this, box = picture.box();
        picture.extent += (Math.max(...box.size) - picture.extent) * share;
        /* A camera that chased the flock would move the touch, and so the flock, for ever. */
        if (!this.following || this.touch) return true;
        const center = this.following === "agent" ? this.findSelected()?.at ?? camera.center : box.center;
        const growth = this.following === "agent" ? 1 : camera.scaleFor(box.size) / camera.scale;
        const pixels = Math.hypot(...center.map((part, axis) => part - camera.center[axis])) * camera.scale;
        const settled = pixels < 0.2 && Math.abs(growth - 1) < 5e-4, move = settled ? 1 : share;
        camera.center = camera.center.map((part, axis) => part + (center[axis] - part) * move);
        camera.scale *= growth ** move;
        return settled;
    }

    #reportCamera() {
        const rows = this.camera.rows().map(part => part.toPrecision(6)).join(), bar = byId("scale");
        if (rows === this.#rows) return;
        this.#rows = rows;
        const length = roundUp(48 / this.camera.scale);
        bar.style.width = `${length * this.camera.scale}px`;
        setText(bar, `${length}${this.scene && isPhysical(this.scene) ? " m" : ""}`);
        this.onCamera();
    }

    /** @param {Picture} picture */
    #drawPointers(picture) {
        const {gpu, touch} = this, {palette, groups} = picture.scene, found = this.findSelected();
        if (found) {
            const sight = picture.batch("sight").add(found.at, 2 * groups[found.group].sight, AHEAD, palette.text);
            gpu.draw("ring", sight, {opacity: 0.35});
            const length = 1.7 * picture.lengthOf(found.group);
            gpu.draw("ring", picture.batch("selected").add(found.at, length, AHEAD, 0xffffff), {leastPixels: 18});
        }
        if (touch) {
            const spot = picture.batch("touch").add(touch.at, 0, AHEAD, palette.series[touch.evade ? 1 : 0]);
            gpu.draw("glow", spot, {leastPixels: touch.evade ? 260 : 180, opacity: 0.6});
            gpu.draw("ring", spot, {leastPixels: touch.evade ? 56 : 36});
        }
    }

    /** @param {Picture} picture */
    #idLabels({groups, scene: {palette}}) {
        if (!this.looks.ids) return [];
        const {width, height} = this.camera, project = this.camera.projector(), labels = [];
        for (const {id, shown} of groups) {
            for (let i = 0; id && i < id.length && labels.length < MOST_IDS; i++) {
                const [x, y] = project(shown, 3 * i);
                if (x > 0 && x < width && y > 0 && y < height)
                    labels.push({text: String(id[i]), at: [...shown.subarray(3 * i, 3 * i + 3)], color: palette.text});
            }
        }
        return labels;
    }

    /** @param {Picture} picture */
    #drawLabels(picture) {
        const {camera} = this, canvas = /** @type {HTMLCanvasElement} */ (byId("labels"));
        const names = picture.scene.figures.flatMap(({name, kind, color}, f) => {
            const {count, shown} = picture.figures[f];
            return kind === "target" && count === 1 ? [{text: name, at: [...shown], color}] : [];
        });
        const labels = [...this.#idLabels(picture), ...this.looks.marks ? [...names, ...picture.frame.labels] : []];
        canvas.hidden = !labels.length;
        if (!labels.length) return;
        const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")), project = camera.projector();
        Object.assign(canvas, {width: this.gpu.canvas.width, height: this.gpu.canvas.height});
        pen.scale(canvas.width / camera.width, canvas.height / camera.height);
        Object.assign(pen, {font: "500 11px system-ui, sans-serif", textAlign: "center", lineWidth: 3,
            lineJoin: "round", strokeStyle: cssColor(picture.scene.palette.page)});
        /* A label that would cover another is left out: zooming in finds room for it. */
        const taken = new Set();
        for (const {text, at, color} of labels) {
            const [x, y] = project(at), half = pen.measureText(text).width / 2 + 2, row = Math.round(y / 14);
            const first = Math.floor((x - half) / 8);
            const cells = Array.from({length: half / 4 + 1}, (_, i) => `${row} ${first + i}`);
            if (Number.isNaN(x) || cells.some(cell => taken.has(cell))) continue;
            for (const cell of cells) taken.add(cell);
            pen.fillStyle = cssColor(color);
            pen.strokeText(text, x, y - 13);
            pen.fillText(text, x, y - 13);
        }
    }
}
