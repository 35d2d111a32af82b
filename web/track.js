/* A group's agents, or a figure's points, followed from frame to frame: they glide between frames and leave trails. */

/** @import {GroupFrame, Scene} from "./types.js" */
import {Batch} from "./gpu.js";

const STRIDE = 0.6; // the length of a piece of trail, in agents' lengths
const LONGEST_STRIDE = 16; // in strides; a faster run than this leaves no trail

/**
 * @param {number} first
 * @param {number} count
 */
function countFrom(first, count) {
    const numbers = new Uint32Array(count);
    for (let i = 0; i < count; i++) numbers[i] = first + i;
    return numbers;
}

export class Track {
    count = 0;
    total = 0;
    /** @type {Uint32Array | undefined} ascending; without ids there is no gliding and no trail */
    id = undefined;
    /** @type {Float32Array} x, y, z of each agent at the newest frame */
    to = new Float32Array();
    /** Where each was at the frame before, where it is drawn, and where its trail ends. */
    from = this.to;
    shown = this.to;
    anchor = this.to;
    direction = new Float32Array();
    color = new Float32Array();
    /** @type {GroupFrame | null} */
    frame = null;

    trail = new Batch();
    /** @type {{birth: number, count: number}[]} */
    layers = [];
    clock = 0; // in strides
    moved = 0; // the mean distance between the last two frames
    life = 0; // of a piece, in strides

    /** @param {Scene} scene */
    constructor(scene) {
        /** A move longer than this along an axis went round the world. */
        this.leap = [0, 1, 2].map(axis => (scene.edges === "wrap" && scene.size?.[axis] || Infinity) / 2);
    }

    /** @param {GroupFrame} frame */
    takeGroup(frame) {
        const count = frame.count, to = new Float32Array(3 * count), direction = new Float32Array(3 * count);
        frame.position.forEach(({low, unit, values}, axis) => {
            for (let i = 0; i < count; i++) to[3 * i + axis] = low + unit * values[i];
        });
        for (let axis = 0, bytes = frame.direction ?? []; axis * count < bytes.length; axis++)
            for (let i = 0; i < count; i++) direction[3 * i + axis] = bytes[axis * count + i] / 127;
        this.take(to, typeof frame.id === "number" ? countFrom(frame.id, count) : frame.id);
        Object.assign(this, {frame, direction, total: frame.total});
    }

    /** @param {Float32Array} points */
    takePoints(points) {
        const count = points.length / 3;
        this.take(points, countFrom(0, count));
        if (this.direction.length !== points.length) this.direction = new Float32Array(points.length);
    }

    /**
     * @param {Float32Array} to
     * @param {Uint32Array | undefined} id
     */
    take(to, id) {
        const from = id ? to.slice() : to, anchor = id ? to.slice() : to, [leapX, leapY, leapZ] = this.leap;
        let distance = 0, matched = 0;
        for (let i = 0, old = 0; id && this.id && i < id.length; i++) {
            while (this.id[old] < id[i]) old++;
            if (this.id[old] !== id[i]) continue;
            const a = 3 * old, b = 3 * i;
            const dx = to[b] - this.to[a], dy = to[b + 1] - this.to[a + 1], dz = to[b + 2] - this.to[a + 2];
            if (!(Math.abs(dx) < leapX && Math.abs(dy) < leapY && Math.abs(dz) < leapZ)) continue;
            for (let axis = 0; axis < 3; axis++) {
                from[b + axis] = this.to[a + axis];
                anchor[b + axis] = this.anchor[a + axis];
            }
            distance += Math.sqrt(dx * dx + dy * dy + dz * dz);
            matched++;
        }
        const count = to.length / 3;
        if (this.color.length !== count) this.color = new Float32Array(count);
        Object.assign(this, {count, id, to, from, anchor, shown: to, moved: matched ? distance / matched : 0});
    }

    /** The next frame does not follow from this one. */
    forget() {
        this.id = undefined;
        this.clearTrail();
    }

    clearTrail() {
        this.trail.clear();
        this.layers = [];
    }

    /**
     * Adds to the trails, whose pieces are measured by distance so that they look the same at any speed.
     * @param {number} length of an agent
     * @param {number} life in strides
     */
    layTrail(length, life) {
        const strides = this.moved / (STRIDE * length);
        this.life = life;
        if (!this.id || !life || strides > LONGEST_STRIDE) return this.clearTrail();
        if (!this.layers.length) this.anchor = this.from;
        if (this.clock - (this.layers.at(-1)?.birth ?? -Infinity) >= 1) {
            for (let i = 0; i < this.count; i++)
                this.trail.add(this.anchor, this.clock, this.from, this.color[i], 3 * i, 3 * i);
            this.layers.push({birth: this.clock, count: this.count});
            this.anchor = this.from;
        }
        while (this.layers.length && this.clock - this.layers[0].birth >= life) {
            this.trail.drop(this.layers[0].count);
            this.layers.shift();
        }
        /* A trail fades even when its agent rests, and keeps a few pieces however long they are. */
        this.clock += Math.min(Math.max(strides, 0.05), life / 4);
    }

    /** @param {number} share of the way from the frame before to the newest */
    glide(share) {
        const {from, to} = this;
        if (share >= 1 || from === to) {
            this.shown = to;
            return;
        }
        const shown = this.shown === to ? new Float32Array(to.length) : this.shown;
        for (let i = 0; i < to.length; i++) shown[i] = from[i] + (to[i] - from[i]) * share;
        this.shown = shown;
    }
}
