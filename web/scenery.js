/* The setting: the floor with its grid and zones, the world's edges, obstacles and lights. */

/** @import {Camera} from "./camera.js" */
/** @import {ColorBar} from "./color_bar.js" */
/** @import {Gpu} from "./gpu.js" */
/** @import {Frame, Obstacle, Raster, Scene, Seen} from "./types.js" */
import {roundUp} from "./dom.js";
import {Batch, rgb} from "./gpu.js";
import {RAMP_STOPS} from "./shaders.js";

const AHEAD = [1, 0, 0];
const GRID_PIXELS = 56;
const LAMP = 0xffe9a8;
const WALL = 0x7c8db3;
const WAVE_TAIL = [0.85, 0.2, 0.55];
const ZONE_EDGE = 0x8793ad;

/**
 * @param {number[]} center
 * @param {number} radius
 * @param {number} start angle
 * @param {number} turn
 * @param {number} pieces
 */
function arc([x, y], radius, start, turn, pieces) {
    return Array.from({length: pieces + 1}, (_, i) =>
        [x + radius * Math.cos(start + turn * i / pieces), y + radius * Math.sin(start + turn * i / pieces)]);
}

/**
 * @param {number[]} center
 * @param {number[]} size
 * @param {number} angle
 */
function rectangle([x, y], [width, height], angle) {
    const cos = Math.cos(angle) / 2, sin = Math.sin(angle) / 2;
    return [[-width, -height], [width, -height], [width, height], [-width, height]]
        .map(([u, v]) => [x + u * cos - v * sin, y + u * sin + v * cos]);
}

/**
 * The convex outline of an obstacle, seen from above.
 * @param {Obstacle} obstacle
 * @param {number} pieces in a half circle
 */
function outline({shape, at, to, size, angle, radius}, pieces) {
    if (shape === "box") return rectangle(at, size, angle);
    if (shape === "circle") return arc(at, radius, 0, 2 * Math.PI, 2 * pieces).slice(1);
    const side = Math.atan2(to[1] - at[1], to[0] - at[0]) + Math.PI / 2, cap = radius ? pieces / 4 : 1;
    return [...arc(at, radius, side, Math.PI, cap), ...arc(to, radius, side + Math.PI, Math.PI, cap)];
}

/**
 * Two points that roughly span an obstacle.
 * @param {Obstacle} obstacle
 */
export function cornersOf({shape, at, to, size, radius}) {
    if (shape === "wall") return [at, to];
    return [-1, 1].map(side => at.map((part, axis) => part + side * (shape === "box" ? size[axis] / 2 : radius)));
}

/**
 * @param {Batch} batch
 * @param {number[][]} corners of a convex polygon
 * @param {number} color
 */
function addFace(batch, corners, color) {
    for (let i = 1; i + 1 < corners.length; i += 2) {
        const [a, b, c] = [corners[i], corners[i + 1], corners[i + 2] ?? corners[i + 1]];
        batch.add(corners[0], color, a, color).add(b, color, corners[0], color).add(b, color, c, color);
    }
}

/**
 * @param {Batch} edges
 * @param {Batch | null} faces
 * @param {number[][]} base an outline
 * @param {number[]} levels the heights of its bottom and top; only one in 2-D
 * @param {number[]} colors of edges and faces
 */
function addPrism(edges, faces, base, levels, [edgeColor, faceColor]) {
    const rings = levels.map(z => base.map(([x, y]) => [x, y, z])), [bottom, top] = rings;
    for (const ring of rings) {
        ring.forEach((corner, i) => edges.add(corner, 1, ring[(i + 1) % ring.length], edgeColor));
        if (faces) addFace(faces, ring, faceColor);
    }
    top?.forEach((corner, i) => {
        const next = (i + 1) % top.length;
        if (faces) addFace(faces, [bottom[i], bottom[next], top[next], corner], faceColor);
        if (top.length === 4) edges.add(bottom[i], 1, corner, edgeColor);
    });
}

/**
 * Part of the way between two numbers, by the short way round if they have a period.
 * @param {number} from
 * @param {number} to
 * @param {number} share
 * @param {number} period or 0
 */
function glide(from, to, share, period) {
    const way = to - from - (period && period * Math.round((to - from) / period));
    return to - (1 - Math.min(share, 1)) * way;
}

/**
 * Adds an object that is a box.
 * @param {Batch} edges
 * @param {Batch} faces
 * @param {{at: number[], size: number[], angle: number}} box
 * @param {number} color
 */
export function addBox(edges, faces, {at, size, angle}, color) {
    addPrism(edges, faces, rectangle(at, size, angle), [0], [color, color]);
}

export class Scenery {
    field = new Batch();
    border = new Batch();
    grid = new Batch();
    zoneFaces = new Batch();
    zoneEdges = new Batch();
    faces = new Batch();
    edges = new Batch();
    balls = new Batch();
    sprites = new Batch();
    sheet = new Batch();
    hasMoved = false;

    /**
     * @param {Scene} scene
     * @param {number} extent of what there is to see
     */
    constructor(scene, extent) {
        const {palette, center, size} = scene, solid = scene.dimensions === 3;
        const height = size ? size[2] : extent / 4;
        const walls = !solid ? [0] : size ? [center[2] - height / 2, center[2] + height / 2] : [0, height];
        this.scene = scene;
        this.extent = extent;
        this.walls = walls;
        this.level = walls[0];
        if (size) {
            const base = rectangle(center, size, 0);
            addFace(this.field, base.map(([x, y]) => [x, y, this.level]), palette.field);
            addPrism(this.border, null, base, walls, [palette.border]);
        }
        for (const zone of scene.zones)
            addPrism(this.zoneEdges, zone.color < 0 ? null : this.zoneFaces, outline(zone.outline, 32), [this.level],
                [ZONE_EDGE, zone.color]);
        this.layObstacles(scene.obstacles);
    }

    /** @param {Obstacle[]} obstacles */
    layObstacles(obstacles) {
        const {scene: {palette, dimensions}, walls} = this, solid = dimensions === 3;
        for (const batch of [this.faces, this.edges, this.balls]) batch.clear();
        for (const obstacle of obstacles) {
            const {shape, at, upright} = obstacle;
            if (solid && shape === "circle" && !upright) {
                this.balls.add(at, 2 * obstacle.radius, AHEAD, palette.obstacle_edge);
                continue;
            }
            const floats = solid && shape === "box" && !upright;
            addPrism(this.edges, this.faces, outline(obstacle, obstacles.length > 500 ? 8 : 32),
                floats ? [-0.5, 0.5].map(side => at[2] + side * obstacle.size[2]) : walls,
                [solid ? palette.obstacle_edge : WALL, palette.obstacle]);
        }
    }

    /**
     * Puts the obstacles where they are part of the way from one frame to the next.
     * @param {Frame["moved"]} before
     * @param {Frame["moved"]} after
     * @param {number} share
     */
    moveObstacles(before, after, share) {
        if (!after.length && !this.hasMoved) return;
        const {edges, size} = this.scene, obstacles = [...this.scene.obstacles];
        const earlier = new Map(before.map(pose => [pose.number, pose]));
        for (const {number, at, angle} of after) {
            const from = earlier.get(number) ?? {at, angle};
            obstacles[number] = {
                ...obstacles[number],
                at: at.map((part, axis) => glide(from.at[axis], part, share, edges === "wrap" && size?.[axis] || 0)),
                angle: glide(from.angle, angle, share, 2 * Math.PI),
            };
        }
        this.hasMoved = after.length > 0;
        this.layObstacles(obstacles);
    }

    /**
     * @param {Gpu} gpu
     * @param {Camera} camera
     * @param {Frame} frame
     * @param {{raster: Raster, span: Seen, bar: ColorBar} | null} field
     */
    draw(gpu, camera, {medium, floor: painted}, field) {
        const {palette, floor, blocked, edges, medium_levels: levels} = this.scene;
        gpu.draw("fill", this.field);
        if (!medium && !field) gpu.draw("stroke", this.layGrid(camera), {opacity: 0.7});
        this.drawRaster(gpu, painted ?? floor, [0, 255], [0, 0, 0, 0.6], [0.6, 0.66, 0.8, 0.24]);
        if (field) this.drawField(gpu, field);
        gpu.draw("fill", this.zoneFaces, {opacity: 0.35});
        gpu.draw("stroke", this.zoneEdges, {dash: 4, opacity: 0.8});
        if (medium) gpu.draw("waves", this.laySheet(gpu, medium), {levels, front: rgb(palette.wave), tail: WAVE_TAIL});
        this.drawRaster(gpu, blocked, [1, 1], [0, 0, 0, 0], [...rgb(WALL), 1]);
        gpu.draw("stroke", this.border, {width: edges === "walls" ? 2 : 1, dash: edges === "wrap" ? 5 : 0,
            opacity: edges === "open" ? 0.6 : 1});
        gpu.draw("fill", this.faces, {opacity: camera.solid ? 0.45 : 1});
        gpu.draw("ball", this.balls);
        gpu.draw("stroke", this.edges, {width: camera.solid ? 1.25 : 2});
        this.drawLights(gpu);
    }

    /** @param {Camera} camera */
    layGrid(camera) {
        const {center, size, palette} = this.scene, grid = this.grid.clear();
        const pitch = roundUp(GRID_PIXELS / camera.scale);
        const reach = Math.max(camera.width, camera.height) / camera.scale * (camera.solid && !size ? 0.45 : 1);
        const [low, high] = [-1, 1].map(side => [0, 1].map(axis => side * Math.min(
            Math.ceil((side * camera.center[axis] + reach) / pitch) * pitch,
            size ? side * center[axis] + size[axis] / 2 : Infinity)));
        if (low[0] > high[0] || low[1] > high[1]) return grid;
        for (const axis of [0, 1]) {
            const first = Math.ceil(low[axis] / pitch), lines = Math.floor(high[axis] / pitch) - first;
            for (let i = 0; i <= Math.min(lines, 400); i++) {
                const from = [...low, this.level], to = [...high, this.level];
                from[axis] = to[axis] = (first + i) * pitch;
                grid.add(from, 1, to, palette.grid);
            }
        }
        return grid;
    }

    /**
     * @param {Gpu} gpu
     * @param {Raster | null} raster
     * @param {number[]} range of the values that are drawn
     * @param {number[]} lowest colour and alpha
     * @param {number[]} highest
     */
    drawRaster(gpu, raster, range, lowest, highest) {
        if (raster) gpu.draw("raster", this.laySheet(gpu, raster), {range, lowest, highest});
    }

    /**
     * @param {Gpu} gpu
     * @param {{raster: Raster, span: Seen, bar: ColorBar}} field
     */
    drawField(gpu, {raster, span, bar}) {
        const {colors} = bar.scale;
        const ramp = Array.from({length: RAMP_STOPS}, (_, i) =>
            rgb(colors[Math.round(i / (RAMP_STOPS - 1) * (colors.length - 1))]));
        gpu.draw("field", this.laySheet(gpu, raster), {...bar.place(span), "ramp[0]": ramp.flat()});
    }

    /**
     * @param {Gpu} gpu
     * @param {Raster} raster
     */
    laySheet(gpu, raster) {
        const {low, cell, width, height} = raster;
        this.sheet.clear().add([...low, this.level], 0, [low[0] + width * cell[0], low[1] + height * cell[1], 0], 0);
        gpu.useRaster(raster);
        return this.sheet;
    }

    /** @param {Gpu} gpu */
    drawLights(gpu) {
        const sprites = this.sprites.clear();
        for (const {at, intensity, color} of this.scene.lights)
            sprites.add(at, this.extent * Math.min(Math.sqrt(intensity) / 4, 0.6), AHEAD, color < 0 ? LAMP : color);
        gpu.draw("glow", sprites, {opacity: 0.55});
        for (let i = 0; i < sprites.count; i++) sprites.items[8 * i + 3] = 0;
        sprites.changed = true;
        gpu.draw("dot", sprites, {leastPixels: 9});
    }
}
