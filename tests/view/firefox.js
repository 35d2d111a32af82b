/* Plays an exported replay in Firefox, through WebDriver BiDi, and saves a picture. `make test-firefox` runs it. */

import assert from "node:assert/strict";
import {execFileSync, spawn} from "node:child_process";
import {once} from "node:events";
import {mkdirSync, mkdtempSync, rmSync, writeFileSync} from "node:fs";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {createInterface} from "node:readline";
import {pathToFileURL} from "node:url";

const [picture, ...scenario] = process.argv.slice(2);
const PATIENCE = 180000; // milliseconds

/** Runs in the page. Plays the replay through, and says what it saw. */
async function watch() {
    const {viewer} = await import("main.js"), {stage} = viewer, steps = new Set();
    const nextPicture = () => new Promise(requestAnimationFrame);
    while (!stage.picture) await nextPicture();
    viewer.player.restart();
    for (; document.body.classList.contains("playing"); await nextPicture()) steps.add(stage.picture.frame.step);
    await new Promise(resolve => setTimeout(resolve, 500)); // for the charts, and the last glide
    stage.redraw();
    await nextPicture();
    const {gl, canvas: {width, height}} = stage.gpu, pixels = new Uint8Array(4 * width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return JSON.stringify({
        frames: steps.size,
        step: stage.picture.frame.step,
        colors: new Set(new Uint32Array(pixels.buffer)).size,
        glError: gl.getError(),
        problem: document.getElementById("problem-text").textContent,
    });
}

/** A function that sends a command and gives its result. What the page logs as an error goes into `errors`. */
async function connect(firefox, errors) {
    let address;
    for await (const line of createInterface(firefox.stderr))
        if ((address = /ws:\/\/\S+/.exec(line)?.[0])) break;
    assert.ok(address, "Firefox did not start");
    firefox.stderr.resume();
    const socket = new WebSocket(`${address}/session`), waiting = [];
    socket.onmessage = ({data}) => {
        const message = JSON.parse(data);
        if (message.type !== "event") waiting[message.id](message);
        else if (message.params.level === "error") errors.push(message.params.text);
    };
    await once(socket, "open");
    return async (method, params) => {
        const reply = await new Promise(resolve =>
            socket.send(JSON.stringify({id: waiting.push(resolve) - 1, method, params})));
        assert.equal(reply.type, "success", `${method}: ${reply.message}`);
        return reply.result;
    };
}

const folder = mkdtempSync(join(tmpdir(), "throng-firefox-")), page = join(folder, "replay.html");
execFileSync(process.env.THRONG, ["render", ...scenario, "-o", page]);
mkdirSync(join(folder, "profile"));
const firefox = spawn(process.env.FIREFOX ?? "firefox-esr",
    ["--profile", join(folder, "profile"), "--remote-debugging-port", "0"],
    {stdio: ["ignore", "ignore", "pipe"], timeout: PATIENCE});
const ended = once(firefox, "exit");
try {
    const errors = [], send = await connect(firefox, errors);
    const {capabilities} = await send("session.new", {capabilities: {}});
    await send("session.subscribe", {events: ["log.entryAdded"]});
    const {context} = await send("browsingContext.create", {type: "tab"});
    await send("browsingContext.setViewport", {context, viewport: {width: 1100, height: 660}});
    await send("browsingContext.navigate", {context, url: pathToFileURL(page).href, wait: "complete"});
    const {result, exceptionDetails} = await send("script.callFunction",
        {functionDeclaration: String(watch), target: {context}, awaitPromise: true});
    writeFileSync(picture, (await send("browsingContext.captureScreenshot", {context})).data, "base64");
    assert.ok(result, exceptionDetails?.text);
    const {frames, step, colors, glError, problem} = JSON.parse(result.value);
    assert.deepEqual({errors, glError, problem}, {errors: [], glError: 0, problem: ""});
    assert.ok(frames > 2 && colors > 50, `it showed ${frames} frames, and the last has ${colors} colours`);
    console.log(`Firefox ${capabilities.browserVersion} played ${frames} frames, to step ${step}. See ${picture}.`);
} finally {
    firefox.kill();
    await ended;
    rmSync(folder, {recursive: true, maxRetries: 5});
}
