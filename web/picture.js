/* A scene and its newest frame, and how they are drawn. */

/** @import {Camera} from "./camera.js" */
/** @import {Gpu, Uniforms} from "./gpu.js" */
/** @import {ColorBy, Frame, Group, Scene} from "./types.js" */
import {barsFor, ColorBar} from "./color_bar.js";
import {clamp, cssColor} from "./dom.js";
import {Batch, rgb} from "./gpu.js";
import {findPairs} from "./neighbors.js";
import {addBox, cornersOf, Scenery} from "./scenery.js";
import {Track} from "./track.js";

const TRAIL_LIFE = 12; // in strides
const FIGURE_TRAIL_LIFE = 150;
const MOST_PLUMB_LINES = 40;
const SPECK_PIXELS = 3; // anything shorter has no shape

/**
 * @typedef {object} Looks
 * @property {ColorBy | "scenario"} colorBy
 * @property {number} size a factor
 * @property {boolean} trails
 * @property {boolean} links
 * @property {boolean} marks
 * @property {boolean} ids
 * @property {number} field the number of the one that is drawn, or -1
 */

/** @type {Looks} */
export const DEFAULT_LOOKS =
    {colorBy: "scenario", size: 1, trails: true, links: false, marks: true, ids: false, field: -1};

/**
 * Links show the shape of a robot swarm, but would bury a flock, and take no account of walls.
 * @param {Scene} scene
 */
export function linksSuit({groups, figures, obstacles, blocked, medium_levels: levels}) {
    const plain = !levels && !obstacles.length && !blocked && figures.every(({kind}) => kind !== "formation");
    return plain && groups.length > 0 && groups.every(({radius, body}) => radius > 0 && body !== "object");
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} share
 */
function mixColors(from, to, share) {
    let mixed = 0;
    for (let shift = 0; shift < 24; shift += 8)
        mixed |= Math.round((from >> shift & 255) * (1 - share) + (to >> shift & 255) * share) << shift;
    return mixed;
}

/** @type {Uint32Array | undefined} */
let headingColors;

/**
 * The colour of every direction, by the bytes of its x and y.
 * @param {number[]} wheel
 */
function colorsOfHeadings(wheel) {
    return headingColors ??= Uint32Array.from({length: 1 << 16}, (_, bytes) => {
        const place = (Math.atan2(bytes << 24 >> 24, bytes << 16 >> 24) / (2 * Math.PI) + 1) * wheel.length;
        const stop = Math.floor(place);
        return mixColors(wheel[stop % wheel.length], wheel[(stop + 1) % wheel.length], place - stop);
    });
}

/**
 * Each quadrotor's roll, pitch and heading.
 * @param {Int8Array} tilt
 * @param {Float32Array} direction
 */
function attitudesOf(tilt, direction) {
    const count = tilt.length / 2, angles = new Float32Array(3 * count);
    for (let i = 0; i < count; i++) {
        angles[3 * i] = tilt[i] * Math.PI / 127;
        angles[3 * i + 1] = tilt[count + i] * Math.PI / 127;
        angles[3 * i + 2] = Math.atan2(direction[3 * i + 1], direction[3 * i]);
    }
    return angles;
}

export class Picture {
    /** @type {(number[] | null | undefined)[]} each group's links: null if too many, undefined until sought */
    pairs = [];
    /** @type {Map<string, Batch>} */
    batches = new Map();
    /** @type {Frame["moved"]} the obstacles that had moved by the frame before */
    movedBefore = [];

    /**
     * @param {Gpu} gpu
     * @param {Scene} scene
     * @param {Frame} frame
     * @param {Looks} looks
     */
    constructor(gpu, scene, frame, looks) {
        this.gpu = gpu;
        this.scene = scene;
        this.frame = frame;
        this.looks = looks;
        this.strokeBudget = gpu.inSoftware ? 10000 : 160000;
        this.groups = scene.groups.map(() => new Track(scene));
        this.bars = barsFor(scene.groups.map(group => group.color_scale));
        this.fieldBars = scene.fields.map(({scale}) => new ColorBar(scale));
        this.figures = scene.figures.map(() => new Track(scene));
        /** The length that things of no size of their own are measured by. */
        this.extent = Math.max(...this.box().size);
        this.scenery = new Scenery(scene, this.extent);
        this.take(frame);
    }

    /** What the camera should hold: the world, or all that is in an endless one. */
    box() {
        const {center, size, obstacles, zones, lights, dimensions} = this.scene;
        if (size) return {center, size};
        const shapes = [...obstacles, ...zones.map(({outline}) => outline)];
        const points = [...this.frame.bounds ?? [center], ...shapes.flatMap(cornersOf), ...lights.map(({at}) => at)];
        const [low, high] = [Math.min, Math.max].map(pick =>
            [0, 1, 2].map(axis => points.reduce((best, point) => pick(best, point[axis]), points[0][axis])));
        if (dimensions === 2) low[2] = high[2] = 0;
        const sides = high.map((part, axis) => part - low[axis]);
        const margin = Math.max(0.14 * Math.max(...sides), ...this.scene.groups.map(group => 8 * group.radius)) || 10;
        return {center: low.map((part, axis) => part + sides[axis] / 2), size: sides.map(side => side + margin)};
    }

    /** @param {Frame} frame */
    take(frame) {
        const advanced = frame.step > this.frame.step;
        this.movedBefore = advanced ? this.frame.moved : [];
        if (frame.step < this.frame.step) this.forget();
        this.frame = frame;
        this.pairs = [];
        const agents = frame.groups.reduce((sum, group) => sum + group.count, 0);
        for (const bar of new Set(this.bars))
            bar?.take(frame.groups.flatMap(({shades, total}, g) => this.bars[g] === bar && total && shades || []));
        frame.fields.forEach((field, f) => field && this.fieldBars[f].take([field.span]));
        this.groups.forEach((track, g) => {
            track.takeGroup(frame.groups[g]);
            this.recolor(g);
            const life = (this.scene.groups[g].radius > 0 ? 2 : 1) * TRAIL_LIFE;
            if (advanced) track.layTrail(this.lengthOf(g), this.trailLife(life, track.count > 50 ? agents : 1));
        });
        const points = frame.figures.reduce((sum, figure) => sum + figure.length / 3, 0);
        this.figures.forEach((track, f) => {
            track.takePoints(frame.figures[f]);
            track.color.fill(this.scene.figures[f].color);
            const life = !agents ? FIGURE_TRAIL_LIFE : this.scene.figures[f].kind === "target" ? 3 * TRAIL_LIFE : 0;
            if (advanced) track.layTrail(this.extent / 80, this.trailLife(life, 8 * points));
        });
    }

    shownField() {
        const {field} = this.looks, sent = this.frame.fields[field];
        return sent ? {...sent, bar: this.fieldBars[field]} : null;
    }

    /** The next frame does not follow from this one. */
    forget() {
        for (const track of [...this.groups, ...this.figures]) track.forget();
    }

    /**
     * @param {number} wanted
     * @param {number} trails
     */
    trailLife(wanted, trails) {
        const life = Math.min(wanted, this.strokeBudget / trails);
        return this.looks.trails && life >= 3 ? life : 0;
    }

    /** @param {number} g */
    lengthOf(g) {
        const group = this.scene.groups[g];
        return group.length * (group.relative ? this.extent : 1) * (group.on_lattice ? 1 : this.looks.size);
    }

    /**
     * Zooming in should part a clump, not only magnify it.
     * @param {number} g
     * @param {Camera} camera
     */
    shownLength(g, camera) {
        const zoom = camera.scale * this.extent / Math.max(camera.width, camera.height);
        return this.lengthOf(g) / (this.scene.groups[g].relative && zoom > 1 ? zoom ** 0.25 : 1);
    }

    /** @param {number} g */
    colorByOf(g) {
        const group = this.scene.groups[g];
        if (this.looks.colorBy !== "scenario" && !group.on_lattice) return this.looks.colorBy;
        return group.glyph ? "group" : group.color_by;
    }

    /**
     * The bar that colours a group, unless other colours have been chosen.
     * @param {number} g
     */
    barOf(g) {
        return this.looks.colorBy === "scenario" ? this.bars[g] : null;
    }

    /** @param {number} g */
    recolor(g) {
        const {color} = this.groups[g], {direction, led, shades} = this.frame.groups[g];
        const colorBy = this.colorByOf(g), bar = this.barOf(g), own = this.scene.groups[g].color;
        if (bar && shades) {
            bar.paint(shades, color);
        } else if (colorBy === "heading" && direction) {
            const colors = colorsOfHeadings(this.scene.palette.wheel), count = color.length;
            for (let i = 0; i < count; i++) color[i] = colors[(direction[i] & 255) << 8 | direction[count + i] & 255];
        } else if (colorBy === "led" && led?.some(Boolean)) {
            /* Pure blue would be lost on the dark floor, so every light is a little white. */
            const off = this.scene.palette.obstacle_edge;
            for (let i = 0; i < color.length; i++) color[i] = led[i] ? mixColors(led[i], 0xffffff, 0.22) : off;
        } else {
            color.fill(own);
        }
    }

    /**
     * An empty batch, which keeps its memory and its texture from one picture to the next.
     * @param {string} purpose
     */
    batch(purpose) {
        const batch = this.batches.get(purpose) ?? new Batch();
        this.batches.set(purpose, batch);
        return batch.clear();
    }

    /**
     * @param {Camera} camera
     * @param {number} density device pixels to a CSS pixel
     * @param {number} share of the way from the frame before to the newest
     */
    draw(camera, density, share) {
        const {gpu, scene} = this;
        for (const track of [...this.groups, ...this.figures]) track.glide(share);
        gpu.begin(camera, density, scene.size || camera.solid ? scene.palette.page : scene.palette.field);
        this.scenery.moveObstacles(this.movedBefore, this.frame.moved, share);
        this.scenery.draw(gpu, camera, this.frame, this.shownField());
        this.figures.forEach((track, f) => this.drawTrail(track, `figure ${f}`, 1.25, 0.55));
        this.groups.forEach((track, g) => {
            if (this.looks.links) this.drawLinks(g);
            this.drawTrail(track, `group ${g}`, clamp(this.lengthOf(g) * camera.scale / 9, 1, 2), 0.5);
        });
        this.drawLines("ties", this.frame.ties, {width: 1.25, opacity: 0.7, dash: 4});
        scene.figures.forEach(({kind}, f) => kind === "formation" && this.drawFigure(f, camera));
        scene.groups.forEach(({body}, g) =>
            body === "object" ? this.drawObjects(g) : this.drawGroup(g, camera, density));
        scene.figures.forEach(({kind}, f) => kind === "target" && this.drawFigure(f, camera));
        if (this.looks.marks) this.drawLines("marks", this.frame.lines, {width: 1.25, opacity: 0.85});
    }

    /**
     * @param {Track} track
     * @param {string} name
     * @param {number} width
     * @param {number} opacity
     */
    drawTrail(track, name, width, opacity) {
        if (!this.looks.trails || !track.layers.length) return;
        const head = this.batch(`trail of ${name}`);
        for (let i = 0; i < track.count; i++)
            head.add(track.anchor, track.clock, track.shown, track.color[i], 3 * i, 3 * i);
        for (const batch of [track.trail, head])
            this.gpu.draw("stroke", batch, {width, opacity, now: track.clock, life: track.life});
    }

    /** @param {number} g */
    drawLinks(g) {
        const {sight, on_lattice: onLattice} = this.scene.groups[g], {to, shown, color, count} = this.groups[g];
        if (!sight || onLattice) return;
        if (this.pairs[g] === undefined) this.pairs[g] = findPairs(to, sight, 2 * this.strokeBudget);
        const pairs = this.pairs[g] ?? [], links = this.batch(`links ${g}`);
        for (let p = 0; p < pairs.length; p += 2)
            links.add(shown, 1, shown, color[pairs[p]], 3 * pairs[p], 3 * pairs[p + 1]);
        this.gpu.draw("stroke", links, {opacity: clamp(1.2 * count / links.count, 0.05, 0.36)});
    }

    /**
     * @param {number} g
     * @param {Camera} camera
     * @param {number} density
     */
    drawGroup(g, camera, density) {
        const group = this.scene.groups[g], {count, total, shown, direction, color} = this.groups[g];
        const sprites = this.batch(`group ${g}`), length = this.shownLength(g, camera);
        const tilt = group.glyph || group.is_disc ? undefined : this.frame.groups[g].tilt;
        const facing = tilt ? attitudesOf(tilt, direction) : direction;
        if (group.on_lattice) this.addWalkers(sprites, group, shown, length, camera.left());
        else for (let i = 0; i < count; i++) sprites.add(shown, length, facing, color[i], 3 * i, 3 * i);

        const room = Math.sqrt(camera.width * camera.height / total);
        const gain = camera.solid && !group.radius ? 1.9 * this.looks.size : 1; // depth shortens and dims darts
        const leastPixels = group.on_lattice ? 0 : gain * Math.min(room / 4, 8);
        const trueColor = this.barOf(g) ? 1 : 0;
        const style = {leastPixels, trueColor, shell: rgb(this.scene.palette.robot)};
        if (Math.max(length * camera.scale, leastPixels) * density < SPECK_PIXELS)
            return this.gpu.draw("speck", sprites, style);
        if (group.is_disc) return this.gpu.draw("dot", sprites, style);
        if (tilt) return this.gpu.draw("quadrotor", sprites, style);
        if (group.glyph && trueColor) this.gpu.draw("dot", sprites, style);
        if (group.glyph) this.gpu.useGlyph(group.glyph, cssColor(trueColor ? this.scene.palette.field : group.color));
        const shape = group.glyph ? "glyph" : group.on_lattice ? "walker" : group.radius ? "robot" : "dart";
        this.gpu.draw(shape, sprites, style);
    }

    /**
     * Objects keep their true size and outline, since they are what robots touch.
     * @param {number} g
     */
    drawObjects(g) {
        const {radius, size, glyph, color: own} = this.scene.groups[g];
        const {count, shown, direction, color} = this.groups[g];
        const edges = this.batch(`edges of group ${g}`), faces = this.batch(`faces of group ${g}`);
        const sprites = this.batch(`group ${g}`), opacity = this.barOf(g) ? 1 : 0.55;
        for (let i = 0; i < count; i++) {
            const at = [shown[3 * i], shown[3 * i + 1]], angle = Math.atan2(direction[3 * i + 1], direction[3 * i]);
            if (size[0]) addBox(edges, faces, {at, size, angle}, color[i]);
            sprites.add(shown, size[0] ? Math.min(size[0], size[1]) : 2 * radius, direction, color[i], 3 * i, 3 * i);
        }
        if (size[0]) {
            this.gpu.draw("fill", faces, {opacity});
            this.gpu.draw("stroke", edges, {width: 1.5});
        } else {
            this.gpu.draw("dot", sprites, {opacity, leastPixels: 2});
            this.gpu.draw("ring", sprites, {leastPixels: 2});
        }
        if (!glyph) return;
        this.gpu.useGlyph(glyph, cssColor(own));
        this.gpu.draw("glyph", sprites);
    }

    /**
     * One sprite to a cell, the paler the more walkers it holds. Those of a cell come one after another.
     * @param {Batch} sprites
     * @param {Group} group
     * @param {Float32Array} points
     * @param {number} length
     * @param {number[]} ahead
     */
    addWalkers(sprites, group, points, length, ahead) {
        const shades = [0, 0.45, 0.75, 1].map(share => mixColors(group.color, this.scene.palette.walker_crowd, share));
        for (let at = 0, others = 0; at < points.length; at += 3) {
            if (points[at + 3] === points[at] && points[at + 4] === points[at + 1]) {
                others++;
                continue;
            }
            sprites.add(points, length, ahead, shades[Math.min(others, shades.length - 1)], at);
            others = 0;
        }
    }

    /**
     * @param {number} f
     * @param {Camera} camera
     */
    drawFigure(f, camera) {
        const {kind, color, glyph, edges, length} = this.scene.figures[f], {count, shown} = this.figures[f];
        const lines = this.batch(`edges ${f}`), points = this.batch(`figure ${f}`);
        const ahead = camera.left();
        const isTarget = kind === "target", followed = !isTarget && this.groups.length > 0;
        /* A slot is a ring that the smallest of the groups' agents fits in. */
        const slot = followed && !glyph ? 1.3 * Math.min(...this.groups.map((_, g) => this.shownLength(g, camera))) : 0;
        for (let e = 0; e < edges.length; e += 2) lines.add(shown, 1, shown, color, 3 * edges[e], 3 * edges[e + 1]);
        for (let i = 0; i < count; i++)
            if (!Number.isNaN(shown[3 * i])) points.add(shown, length ?? slot, ahead, color, 3 * i);
        this.gpu.draw("stroke", lines, {dash: isTarget ? 4 : 0, ...followed ? {opacity: 0.45} : {width: 1.5}});

        const total = this.figures.reduce((sum, track) => sum + track.count, 0);
        if (camera.solid && total <= MOST_PLUMB_LINES) this.drawPlumbLines(f);
        const room = 0.2 * Math.sqrt(camera.width * camera.height / total);
        const leastPixels = length ? 2 : clamp(room, 1.5, Math.min(glyph ? 32 : isTarget ? 17 : 8, camera.height / 22));
        if (glyph) this.gpu.useGlyph(glyph, cssColor(color));
        this.gpu.draw(glyph ? "glyph" : isTarget ? "target" : followed ? "slot" : "dot", points, {leastPixels});
    }

    /**
     * Down to the floor, so that the eye can place points in 3-D.
     * @param {number} f
     */
    drawPlumbLines(f) {
        const {shown} = this.figures[f], lines = this.batch(`plumb lines ${f}`);
        for (let at = 0; at < shown.length; at += 3)
            lines.add(shown, 1, [shown[at], shown[at + 1], this.scenery.level], this.scene.figures[f].color, at);
        this.gpu.draw("stroke", lines, {opacity: 0.16});
    }

    /**
     * @param {string} purpose
     * @param {Float32Array} lines
     * @param {Uniforms} style
     */
    drawLines(purpose, lines, style) {
        const strokes = this.batch(purpose);
        for (let at = 0; at < lines.length; at += 7) strokes.add(lines, 1, lines, lines[at + 6], at, at + 3);
        this.gpu.draw("stroke", strokes, style);
    }
}
