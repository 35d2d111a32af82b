/* The view of the world: from above in 2-D, and in 3-D an orbit round `center`, with z up. */

/** @import {Vector} from "./types.js" */
import {clamp} from "./dom.js";

const EYE_DISTANCE = 2.2; // in shorter sides of the view
const FILL = 0.94; // the share of the view that a world takes
const PHONE_WIDTH = 760; // as in style.css
const OBLONG = 1.15; // a world that is wider than this, for its depth, is stood on end there
const ORBIT = {yaw: -0.4, pitch: 0.55};
const TURNED_ORBIT = {yaw: -1.8, pitch: 0.9}; // looks down along x

/**
 * @param {Vector} a
 * @param {Vector} b
 */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/**
 * Right, up, and away from the eye.
 * @param {{yaw: number, pitch: number}} orbit
 */
function axesOf({yaw, pitch}) {
    const [cy, sy, cp, sp] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitch), Math.sin(pitch)];
    return [[cy, sy, 0], [-sy * sp, cy * sp, cp], [-sy * cp, cy * cp, -sp]];
}

export class Camera {
    width = 1; // CSS pixels
    height = 1;
    center = [0, 0, 0];
    scale = 1; // pixels to a world unit, at the centre
    yaw = ORBIT.yaw;
    pitch = ORBIT.pitch;
    solid = false; // 3-D
    turned = false; // x goes up the screen

    resetOrbit() {
        Object.assign(this, this.turned ? TURNED_ORBIT : ORBIT);
    }

    /**
     * Stands a wide world on end, so that it fills an upright phone.
     * @param {number[] | null | undefined} size of the world
     */
    turnFor(size) {
        const isUpright = this.width <= PHONE_WIDTH && this.height > this.width;
        const turned = isUpright && Boolean(size && size[0] > OBLONG * Math.max(size[1], size[2]));
        if (turned === this.turned) return;
        this.turned = turned;
        this.resetOrbit();
    }

    /** Right, up, and away from the eye; the last is divided by the eye's distance, and is zero in 2-D. */
    axes() {
        if (!this.solid) return this.turned ? [[0, -1, 0], [1, 0, 0], [0, 0, 0]] : [[1, 0, 0], [0, 1, 0], [0, 0, 0]];
        const [right, up, away] = axesOf(this), nearness = this.scale / this.#eyeDistance();
        return [right, up, away.map(part => part * nearness)];
    }

    /** The way that is left on the screen, which a glyph faces when it is upright. */
    left() {
        return this.axes()[0].map(part => -part);
    }

    #eyeDistance() {
        return EYE_DISTANCE * Math.min(this.width, this.height);
    }

    /** The rows that give clip space's x, y and w. A thing at `w` looks `w` times smaller than at the centre. */
    rows() {
        const gains = [2 * this.scale / this.width, 2 * this.scale / this.height, 1];
        return this.axes().flatMap((axis, row) =>
            [...axis.map(part => part * gains[row]), (row === 2 ? 1 : 0) - gains[row] * dot(axis, this.center)]);
    }

    /** A function from the world to pixels and `w`. What is behind the eye gives NaN. */
    projector() {
        const m = this.rows();
        return (/** @type {Vector} */ points, at = 0) => {
            const x = points[at], y = points[at + 1], z = points[at + 2];
            const depth = m[8] * x + m[9] * y + m[10] * z + m[11];
            const w = depth > 0.05 ? depth : NaN;
            return [(1 + (m[0] * x + m[1] * y + m[2] * z + m[3]) / w) * this.width / 2,
                (1 - (m[4] * x + m[5] * y + m[6] * z + m[7]) / w) * this.height / 2, w];
        };
    }

    /**
     * The point under a pixel that is as far away as `beside`.
     * @param {number} x
     * @param {number} y
     * @param {Vector} beside
     */
    pointAt(x, y, beside = this.center) {
        const [right, up, away] = this.axes();
        const depth = dot(away, beside) - dot(away, this.center);
        const across = (x - this.width / 2) * (1 + depth) / this.scale;
        const above = (this.height / 2 - y) * (1 + depth) / this.scale;
        const along = depth / (dot(away, away) || 1);
        return this.center.map((part, i) => part + right[i] * across + up[i] * above + away[i] * along);
    }

    /**
     * The scale at which a box of this size fills the view.
     * @param {number[]} size
     */
    scaleFor([x, y, z]) {
        const [across, along] = this.turned ? [y, x] : [x, y];
        if (!this.solid) return FILL * Math.min(this.width / across, this.height / along);
        /* Every corner is in view from the first orbit. Orbiting does not zoom. */
        const [right, up, away] = axesOf(this.turned ? TURNED_ORBIT : ORBIT);
        let inverse = 0;
        for (let bits = 0; bits < 8; bits++) {
            const corner = [x, y, z].map((side, axis) => bits >> axis & 1 ? side / 2 : -side / 2);
            const share = Math.max(Math.abs(dot(right, corner)) / this.width, Math.abs(dot(up, corner)) / this.height);
            inverse = Math.max(inverse, 2 * share / FILL - dot(away, corner) / this.#eyeDistance());
        }
        return 1 / inverse;
    }

    /**
     * @param {number} dx pixels
     * @param {number} dy
     */
    pan(dx, dy) {
        this.center = this.pointAt(this.width / 2 - dx, this.height / 2 - dy);
    }

    /**
     * @param {number} dx pixels
     * @param {number} dy
     */
    orbit(dx, dy) {
        this.yaw -= dx / 200;
        this.pitch = clamp(this.pitch + dy / 200, -Math.PI / 2, Math.PI / 2);
    }

    /**
     * Keeps what is under the pixel where it is.
     * @param {number} scale
     * @param {number} x
     * @param {number} y
     */
    zoomTo(scale, x, y) {
        const before = this.pointAt(x, y);
        this.scale = scale;
        const after = this.pointAt(x, y);
        this.center = this.center.map((part, i) => part + before[i] - after[i]);
    }
}
