/* The page as its users meet it. Scenarios are small and mostly still, so that what is drawn where is known. */

import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {join} from "node:path";
import {after, before, test} from "node:test";
import {pathToFileURL} from "node:url";
import {Desk, launch} from "./driver.js";

const FIELD = 0x0f1524, OBSTACLE = 0x2a354d, TARGET = 0xffb454;
const MARKUP = "</script><img src=x onerror=alert(1)>";

const FLOCK = `
world: {size: [100, 100], edges: walls}
groups:
  birds:
    count: 40
    body: {kind: inertial, max_speed: 1}
    sight: 10
    behaviors: {cohesion: 0}
measures: [birds.gyration]
`;

const STILL = `
world:
  size: [100, 60]
  edges: walls
  obstacles:
    rock: {kind: circle, at: [-33, 13], radius: 8}
    shed: {kind: box, at: [33, 13], size: [12, 8]}
targets:
  lure: {at: [3, 17]}
groups:
  darts:
    body: {kind: direct, speed: 1}
    start: {positions: [[-23, -13], [-3, -13]], headings: [0, 0]}
    sight: 25
    look: {color: "#20c040", size: 8}
  fish:
    body: {kind: direct, speed: 1}
    start: {positions: [[23, -13]]}
    look: {glyph: 🐟, size: 10}
`;

let browser;
before(async () => browser = await launch());
after(() => browser.close());

function scene(name, body, options) {
    test(name, async () => {
        const desk = await Desk.open(browser, options);
        try {
            await body(desk, desk.page);
        } finally {
            await desk.close();
        }
    });
}

async function show(desk, yaml, ...flags) {
    await desk.view(desk.write("scene.yaml", yaml), "--paused", ...flags);
    await desk.untilStep(0);
}

async function advance(desk, from, to) {
    await desk.page.evaluate(steps => {
        while (steps--) document.getElementById("step").click();
    }, to - from);
    await desk.untilStep(to);
}

function assertNear(color, wanted, what) {
    const off = Math.max(...[0, 8, 16].map(shift => Math.abs((color >> shift & 255) - (wanted >> shift & 255))));
    assert.ok(off <= 24, `${what} is ${color.toString(16)}, not ${wanted.toString(16)}`);
}

const meanDistance = (points, [x, y]) =>
    points.reduce((sum, p) => sum + Math.hypot(p[0] - x, p[1] - y), 0) / points.length;

scene("agents, glyphs, obstacles, targets, links and trails are drawn where they are", async (desk, page) => {
    await show(desk, STILL);
    assert.equal(await desk.colorAt([13, 3]), FIELD);
    assert.equal(await desk.colorAt([-33, 13]), OBSTACLE);
    assert.equal(await desk.colorAt([37, 16]), OBSTACLE);
    assertNear(await desk.colorAt([3, 17]), TARGET, "the target");
    assertNear(await desk.colorAt([-20.5, -13]), 0x20c040, "a dart's nose");
    assert.equal(await desk.colorAt([-25.5, -13]), FIELD, "a dart's notch");
    assert.notEqual(await desk.colorAt([23, -13]), FIELD, "the fish");

    assert.equal(await desk.colorAt([-13, -13]), FIELD);
    await page.keyboard.press("l");
    assert.notEqual(await desk.colorAt([-13, -13]), FIELD, "the link");
    await page.keyboard.press("l");

    await page.mouse.move(...await desk.pixelOf([3, 17]));
    await page.mouse.down();
    await page.mouse.move(...await desk.pixelOf([13, 3]), {steps: 2});
    await page.mouse.up();
    await desk.until(() => Math.abs(window.viewer.stage.picture.figures[0].to[0] - 13) < 0.3);
    for (let step = 0; step < 9; step += 3) await advance(desk, step, step + 3);
    assertNear(await desk.colorAt([13, 3]), TARGET, "the dragged target");
    assert.notEqual(await desk.colorAt([-19, -13]), FIELD, "the trail");
    await page.keyboard.press("t");
    assert.equal(await desk.colorAt([-19, -13]), FIELD);

    const pixel = await desk.pixelOf([-33, 13]);
    await page.mouse.move(...pixel);
    await page.mouse.wheel(0, -250);
    await desk.until(() => !window.viewer.stage.following);
    assert.ok(meanDistance([await desk.pixelOf([-33, 13])], pixel) < 1.5, "zooming keeps the point under the mouse");
});

scene("a press draws the flock, a hard press scatters it, and the saved scenario repeats both", async (desk, page) => {
    const spot = [12, -8];
    await show(desk, FLOCK);
    assert.ok(meanDistance(await desk.positions(), spot) > 30);
    await page.mouse.move(...await desk.pixelOf(spot));
    await page.mouse.down();
    await desk.until(() => window.viewer.stage.touch);
    await advance(desk, 0, 90);
    assert.ok(meanDistance(await desk.positions(), spot) < 10);
    await page.keyboard.down("Shift");
    await advance(desk, 90, 130);
    assert.ok(meanDistance(await desk.positions(), spot) > 30);
    await page.mouse.up();
    await page.keyboard.up("Shift");
    await advance(desk, 130, 131);

    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    await download.saveAs(join(desk.folder, download.suggestedFilename()));
    const {digest} = JSON.parse(desk.throng("run", "scene-saved.yaml", "--json"));
    await desk.until(wanted => document.getElementById("clock").title === `digest ${wanted}`, digest);
});

scene("a slider changes the run, the chart follows, and a bad file is reported as text", async (desk, page) => {
    await show(desk, FLOCK);
    const path = "groups.birds.behaviors.cohesion.weight";
    await page.locator(`input[type=range][aria-label="${path}"]`).fill("500");
    assert.equal(await page.locator(`input[type=text][aria-label="${path}"]`).inputValue(), "0.25");
    await advance(desk, 0, 30);
    const run = (...flags) => JSON.parse(desk.throng("run", "scene.yaml", "--json", "--steps", "30", ...flags));
    const {digest, measures} = run("--set", `${path}=0.25`);
    assert.notEqual(digest, run().digest);
    await desk.until(wanted => document.getElementById("clock").title === `digest ${wanted}`, digest);
    await desk.until(wanted => document.querySelector("#charts output").textContent === wanted,
        measures["birds.gyration"].toPrecision(4));

    desk.write("scene.yaml", `${FLOCK}"${MARKUP}": 1\n`);
    await page.locator("#problem", {hasText: MARKUP}).waitFor();
    assert.equal(await page.locator("img").count(), 0);
    await advance(desk, 30, 31);
});

scene("a 3-D world is drawn in perspective, and dragging orbits it", async (desk, page) => {
    await show(desk, `
world: {size: [40, 40, 40], edges: walls}
groups:
  birds:
    body: {kind: direct, speed: 1}
    start: {positions: [[15, 0, 0]]}
    look: {color: "#20c040", size: 9}`);
    const first = await desk.pixelOf([15, 0]);
    assert.ok((await desk.colorAt([15, 0]) >> 8 & 255) > 100);
    await page.mouse.move(100, 300);
    await page.mouse.down();
    await page.mouse.move(400, 300, {steps: 3});
    await page.mouse.up();
    assert.ok(meanDistance([await desk.pixelOf([15, 0])], first) > 40);
    assert.ok((await desk.colorAt([15, 0]) >> 8 & 255) > 100);
});

async function scrub(desk, page) {
    for (const step of [30, 10]) {
        await page.locator("#scrubber").fill(String(step / 10));
        await desk.untilStep(step);
        const [, , , , x, y] = desk.throng("export", "run", "--step", String(step)).split("\n")[1].split(",");
        assert.ok(meanDistance((await desk.positions()).slice(0, 1), [x, y]) < 0.01);
        assert.equal(await page.textContent("#step-count"), String(step));
    }
    await page.keyboard.press(" ");
    await desk.untilStep(40);
}

scene("a recorded run scrubs, from the program and from a page of its own", async (desk, page) => {
    desk.throng("run", desk.write("scene.yaml", FLOCK), "--steps", "40", "--set", "record.frames=10", "--out", "run",
        "--set", "groups.birds.behaviors.cohesion.weight=0.1");
    await desk.view("run");
    await scrub(desk, page);

    const path = join(desk.folder, "replay.html"), fetched = [];
    desk.throng("render", "run", "-o", path, "--title", MARKUP);
    assert.ok(!readFileSync(path, "utf8").includes("onerror=alert"));
    page.on("request", request => request.url().startsWith("data:") || fetched.push(request.url()));
    await desk.go(pathToFileURL(path).href, "main.js");
    await scrub(desk, page);
    assert.equal(await page.textContent("#title"), MARKUP);
    assert.deepEqual(fetched, [pathToFileURL(path).href]);
});

scene("the gallery opens an example, which fits a phone", async (desk, page) => {
    await desk.view("--paused");
    await page.locator(".card .drawn").first().waitFor();
    assert.equal(await page.locator(".card").count(), desk.throng("examples").trim().split("\n").length);
    await page.tap(".card[name=vicsek]");
    await desk.untilStep(0);
    await page.tap("#toggle-panel");
    for (const part of ["#world", "#play", "#clock", "#home", "aside"]) {
        const {x, y, width, height} = await page.locator(part).boundingBox();
        assert.ok(x >= 0 && x + width <= 360 && y + height <= 640 && height > 14, part);
    }
    await page.tap("#play");
    await desk.until(() => window.viewer.stage.picture.frame.step > 0);
    await page.tap("#home");
    await page.locator("#gallery").waitFor();
}, {viewport: {width: 360, height: 640}, hasTouch: true, isMobile: true});
