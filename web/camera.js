/* The view of the world: from above in 2-D, and in 3-D an orbit round `center`, with z up. */

/** @import {Vector} from "./types.js" */
import {clamp} from "./dom.js";

const EYE_DISTANCE = 2.2; // in shorter sides of the view
const YAW = -0.5;
const PITCH = 0.42;

/**
 * @param {Vector} a
 * @param {Vector} b
 */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export class Camera {
    width = 1; // CSS pixels
    height = 1;
    center = [0, 0, 0];
    scale = 1; // pixels to a world unit, at the centre
    yaw = YAW;
    pitch = PITCH;
    solid = false; // 3-D

    resetOrbit() {
        this.yaw = YAW;
        this.pitch = PITCH;
    }

    /** Right, up, and away from the eye; the last is divided by the eye's distance, and is zero in 2-D. */
    axes() {
        if (!this.solid) return [[1, 0, 0], [0, 1, 0], [0, 0, 0]];
        const [cy, sy, cp, sp] = [Math.cos(this.yaw), Math.sin(this.yaw), Math.cos(this.pitch), Math.sin(this.pitch)];
        const nearness = this.scale / (EYE_DISTANCE * Math.min(this.width, this.height));
        return [[cy, sy, 0], [-sy * sp, cy * sp, cp], [-sy * cp, cy * cp, -sp].map(part => part * nearness)];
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
        if (!this.solid) return 0.94 * Math.min(this.width / x, this.height / y);
        /* Whatever the yaw, the nearest bottom corner stays in view. */
        const radius = Math.hypot(x, y) / 2, room = 0.485 * this.height;
        const below = radius * Math.sin(PITCH) + z / 2 * Math.cos(PITCH);
        const nearer = radius * Math.cos(PITCH) - z / 2 * Math.sin(PITCH);
        const eye = EYE_DISTANCE * Math.min(this.width, this.height);
        return Math.min(0.45 * this.width / radius, room / (below + room * Math.abs(nearer) / eye));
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
