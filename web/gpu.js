/* All use of WebGL: batches of items, pictures, and drawing them with the shaders. */

/** @import {Camera} from "./camera.js" */
/** @import {Raster, Vector} from "./types.js" */
import {ITEM_ROW, SHADERS, VERTEX_HEAD} from "./shaders.js";

const ITEM = 8; // floats
const ROW_ITEMS = ITEM_ROW / 2;
const GLYPH_PIXELS = 128;

/** @param {number} color */
export function rgb(color) {
    return [(color >> 16) / 255, (color >> 8 & 255) / 255, (color & 255) / 255];
}

/** A list of sprites, strokes or corners, laid out as shaders.js reads them. */
export class Batch {
    items = new Float32Array(ROW_ITEMS * ITEM);
    count = 0;
    changed = true;

    clear() {
        this.count = 0;
        this.changed = true;
        return this;
    }

    /**
     * Makes room for more items, and gives the index of the first one's first float.
     * @param {number} count
     */
    extend(count) {
        const at = this.count * ITEM;
        this.count += count;
        this.changed = true;
        if (this.count * ITEM > this.items.length) {
            const items = new Float32Array(Math.ceil(1.5 * this.count / ROW_ITEMS) * ROW_ITEMS * ITEM);
            items.set(this.items);
            this.items = items;
        }
        return at;
    }

    /**
     * Adds one item, from the vectors that start at `a[i]` and `b[j]`.
     * @param {Vector} a
     * @param {number} amount a sprite's length, or a stroke's strength
     * @param {Vector} b
     * @param {number} color
     */
    add(a, amount, b, color, i = 0, j = 0) {
        const at = this.extend(1), items = this.items;
        for (let axis = 0; axis < 3; axis++) {
            items[at + axis] = a[i + axis];
            items[at + 4 + axis] = b[j + axis];
        }
        items[at + 3] = amount;
        items[at + 7] = color;
        return this;
    }

    /** @param {number} count of the oldest items */
    drop(count) {
        this.items.copyWithin(0, count * ITEM, this.count * ITEM);
        this.count -= count;
        this.changed = true;
    }
}

/** @typedef {{program: WebGLProgram, uniforms: Map<string, {at: WebGLUniformLocation | null, type: number}>}} Shader */
/** @typedef {Record<string, number | number[]>} Uniforms */

export class Gpu {
    /** @type {Map<string, Shader>} */
    shaders = new Map();
    /** @type {Map<object | string, {texture: WebGLTexture, rows: number, used: boolean}>} */
    textures = new Map();
    /** @type {Uniforms} */
    common = {};

    /** @param {HTMLCanvasElement} canvas */
    constructor(canvas) {
        const gl = canvas.getContext("webgl2", {antialias: false, depth: false});
        if (!gl) throw new Error("The viewer needs WebGL 2, which is off here. `throng render` draws without it.");
        this.canvas = canvas;
        this.gl = gl;
        const about = gl.getExtension("WEBGL_debug_renderer_info");
        this.inSoftware = /swiftshader|llvmpipe|software/i.test(
            gl.getParameter(about?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
        canvas.addEventListener("webglcontextlost", event => event.preventDefault());
        canvas.addEventListener("webglcontextrestored", () => {
            this.shaders.clear();
            this.textures.clear();
        });
    }

    /**
     * Starts a picture. Textures that the last one did without are freed.
     * @param {Camera} camera
     * @param {number} density device pixels to a CSS pixel
     * @param {number} background
     */
    begin(camera, density, background) {
        const {gl, canvas} = this;
        const [width, height] = [camera.width, camera.height].map(side => Math.round(side * density));
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
        for (const [owner, entry] of this.textures) {
            if (!entry.used) {
                gl.deleteTexture(entry.texture);
                this.textures.delete(owner);
            }
            entry.used = false;
        }
        const [red, green, blue] = rgb(background);
        gl.viewport(0, 0, width, height);
        gl.clearColor(red, green, blue, 1);
        gl.clear(gl.COLOR_BUFFER_BIT);
        gl.enable(gl.BLEND);
        gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
        gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
        this.common = {"rows[0]": camera.rows(), halfView: [camera.width / 2, camera.height / 2], scale: camera.scale,
            pixel: 1 / density, opacity: 1, width: 1, picture: 1};
    }

    /**
     * Uniforms that are not given are zero.
     * @param {string} name of a shader
     * @param {Batch} batch
     * @param {Uniforms} uniforms
     */
    draw(name, batch, uniforms = {}) {
        const gl = this.gl;
        if (!batch.count || gl.isContextLost()) return;
        const shader = this.shaders.get(name) ?? this.compile(name);
        gl.useProgram(shader.program);
        for (const [key, {at, type}] of shader.uniforms) {
            const value = [uniforms[key] ?? this.common[key] ?? 0].flat();
            if (type === gl.SAMPLER_2D) gl.uniform1i(at, value[0]);
            else if (type === gl.FLOAT) gl.uniform1f(at, value[0]);
            else if (type === gl.FLOAT_VEC2) gl.uniform2fv(at, value);
            else if (type === gl.FLOAT_VEC3) gl.uniform3fv(at, value);
            else gl.uniform4fv(at, value);
        }
        this.upload(batch);
        const corners = SHADERS[name].corners;
        gl.drawArrays(corners === 1 ? gl.POINTS : gl.TRIANGLES, 0, batch.count * corners);
    }

    /** @param {Raster} raster for the next `raster` to be drawn */
    useRaster(raster) {
        const gl = this.gl, entry = this.bind(raster, gl.TEXTURE1);
        if (entry.rows) return;
        entry.rows = raster.height;
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8, raster.width, raster.height, 0, gl.RED, gl.UNSIGNED_BYTE, raster.cells);
    }

    /**
     * For the next `glyph` to be drawn.
     * @param {string} text
     * @param {string} color of a glyph that has none of its own
     */
    useGlyph(text, color) {
        const gl = this.gl, entry = this.bind(color + text, gl.TEXTURE1);
        if (entry.rows) return;
        entry.rows = GLYPH_PIXELS;
        const canvas = Object.assign(document.createElement("canvas"), {width: GLYPH_PIXELS, height: GLYPH_PIXELS});
        const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
        Object.assign(pen, {font: `${0.72 * GLYPH_PIXELS}px sans-serif`, textAlign: "center", fillStyle: color});
        const ink = pen.measureText(text);
        const baseline = (GLYPH_PIXELS + ink.actualBoundingBoxAscent - ink.actualBoundingBoxDescent) / 2;
        pen.fillText(text, GLYPH_PIXELS / 2, baseline, 0.95 * GLYPH_PIXELS);
        gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, canvas);
        gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
        gl.generateMipmap(gl.TEXTURE_2D);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.LINEAR);
    }

    /**
     * @param {object | string} owner
     * @param {number} unit
     */
    bind(owner, unit) {
        const gl = this.gl, known = this.textures.get(owner);
        const entry = known ?? {texture: gl.createTexture(), rows: 0, used: true};
        entry.used = true;
        gl.activeTexture(unit);
        gl.bindTexture(gl.TEXTURE_2D, entry.texture);
        if (known) return entry;
        this.textures.set(owner, entry);
        for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
            gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
        for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
            gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
        return entry;
    }

    /** @param {Batch} batch */
    upload(batch) {
        const gl = this.gl, entry = this.bind(batch, gl.TEXTURE0), rows = Math.ceil(batch.count / ROW_ITEMS);
        if (rows > entry.rows) {
            entry.rows = batch.items.length / ITEM / ROW_ITEMS;
            gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, ITEM_ROW, entry.rows, 0, gl.RGBA, gl.FLOAT, batch.items);
        } else if (batch.changed) {
            gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, ITEM_ROW, rows, gl.RGBA, gl.FLOAT, batch.items);
        }
        batch.changed = false;
    }

    /** @param {string} name */
    compile(name) {
        const gl = this.gl, program = gl.createProgram(), {vertex, fragment} = SHADERS[name];
        const parts = [[gl.VERTEX_SHADER, VERTEX_HEAD + vertex], [gl.FRAGMENT_SHADER, `out vec4 result;${fragment}`]];
        let log = "";
        for (const [kind, source] of /** @type {[number, string][]} */ (parts)) {
            const part = /** @type {WebGLShader} */ (gl.createShader(kind));
            gl.shaderSource(part, `#version 300 es\nprecision highp float;\n${source}`);
            gl.compileShader(part);
            gl.attachShader(program, part);
            log += gl.getShaderInfoLog(part);
        }
        gl.linkProgram(program);
        if (!gl.getProgramParameter(program, gl.LINK_STATUS))
            throw new Error(`The ${name} shader failed: ${log}${gl.getProgramInfoLog(program)}`);
        /** @type {Shader} */
        const shader = {program, uniforms: new Map()};
        for (let i = 0; i < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); i++) {
            const {name: key, type} = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, i));
            shader.uniforms.set(key, {at: gl.getUniformLocation(program, key), type});
        }
        this.shaders.set(name, shader);
        return shader;
    }
}
