/* Starts the program and Chromium, and asks the page what it shows. */

import assert from "node:assert/strict";
import {execFileSync, spawn} from "node:child_process";
import {once} from "node:events";
import {existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from "node:fs";
import {tmpdir} from "node:os";
import {delimiter, join} from "node:path";
import {createInterface} from "node:readline";
import {chromium} from "playwright-core";

const THRONG = process.env.THRONG;

export function launch() {
    const executablePath = process.env.PATH.split(delimiter)
        .flatMap(folder => ["chromium", "chromium-browser", "google-chrome"].map(name => join(folder, name)))
        .find(existsSync);
    assert.ok(executablePath, "there is no chromium on PATH");
    /* Without a GPU, putting the page together by WebGL's software renderer would cost more than all else. */
    const args = ["--enable-unsafe-swiftshader", "--disable-quic", "--disable-gpu-compositing"];
    return chromium.launch({executablePath, args});
}

export async function openTab(browser, options = {}) {
    const page = await (await browser.newContext({viewport: {width: 800, height: 460}, ...options})).newPage();
    page.setDefaultTimeout(60000);
    return page;
}

/** A scratch folder and a tab. Closing it fails if the page's console has had an error. */
export class Desk {
    folder = mkdtempSync(join(tmpdir(), "throng-view-"));
    errors = [];
    programs = [];

    constructor(page) {
        this.page = page;
        page.on("pageerror", error => this.errors.push(error.stack));
        page.on("console", message => {
            if (message.type() === "error" || /GL_INVALID|INVALID_/.test(message.text()))
                this.errors.push(message.text());
        });
    }

    async close() {
        await this.page.goto("about:blank");
        for (const type of ["pageerror", "console", "request"]) this.page.removeAllListeners(type);
        for (const program of this.programs) program.kill("SIGKILL");
        rmSync(this.folder, {recursive: true});
        assert.deepEqual(this.errors, []);
    }

    write(name, text) {
        writeFileSync(join(this.folder, name), text);
        return name;
    }

    throng(...words) {
        return execFileSync(THRONG, words, {cwd: this.folder, encoding: "utf8", stdio: "pipe"});
    }

    async view(...words) {
        const program = spawn(THRONG, ["view", ...words, "--port", "0", "--no-open"],
            {cwd: this.folder, stdio: ["ignore", "pipe", "inherit"]});
        this.programs.push(program);
        const lines = createInterface(program.stdout);
        const [address] = await Promise.race([once(lines, "line"), once(lines, "close")]);
        assert.ok(address, "the program printed no address");
        await this.go(address, "./main.js");
        return address;
    }

    async go(address, main) {
        await this.page.goto(address);
        await this.page.evaluate(async name => { window.viewer = (await import(name)).viewer; }, main);
    }

    until(condition, argument) {
        return this.page.waitForFunction(condition, argument, {polling: 20});
    }

    untilText(selector, text) {
        return this.until(([where, wanted]) => document.querySelector(where)?.textContent === wanted, [selector, text]);
    }

    /** Saves the scenario, and gives the file's path. */
    async save() {
        const [download] = await Promise.all([this.page.waitForEvent("download"), this.page.click("#save")]);
        const path = join(this.folder, download.suggestedFilename());
        await download.saveAs(path);
        return path;
    }

    /** Saves the scenario and runs it. Gives its digest, which the file must name. */
    async saveAndRun() {
        const path = await this.save(), {digest, steps} = JSON.parse(this.throng("run", path, "--json"));
        assert.equal(readFileSync(path, "utf8").split("\n")[0], `# Saved at step ${steps}, with digest ${digest}.`);
        return digest;
    }

    async untilStep(step) {
        await this.until(wanted => window.viewer.stage.picture?.frame.step === wanted, step);
        await this.page.evaluate(() => new Promise(requestAnimationFrame));
    }

    /** Where a point of the world is in the window. */
    pixelOf(point) {
        return this.page.evaluate(at => {
            const {left, top} = document.getElementById("stage").getBoundingClientRect();
            const [x, y] = window.viewer.stage.camera.projector()([...at, 0]);
            return [left + x, top + y];
        }, point);
    }

    /** The colour that is drawn at a point of the world, as 0xRRGGBB. */
    colorAt(point) {
        return this.page.evaluate(at => new Promise(resolve => {
            const {stage} = window.viewer, {gl, canvas} = stage.gpu, bytes = new Uint8Array(4);
            stage.redraw();
            requestAnimationFrame(() => {
                const [x, y] = stage.camera.projector()([...at, 0]).map(part => Math.floor(part * devicePixelRatio));
                gl.readPixels(x, canvas.height - 1 - y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
                resolve(bytes[0] << 16 | bytes[1] << 8 | bytes[2]);
            });
        }), point);
    }

    positions(group = 0) {
        return this.page.evaluate(g => {
            const {to, count} = window.viewer.stage.picture.groups[g];
            return Array.from({length: count}, (_, i) => [...to.subarray(3 * i, 3 * i + 3)]);
        }, group);
    }
}
