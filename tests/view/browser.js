/* The page as its users meet it. Scenarios are small and mostly still, so that what is drawn where is known. */

import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {join} from "node:path";
import {pathToFileURL} from "node:url";
import {advance, assertNear, FLOCK, PHONE, scene, show} from "./scenes.js";
import "./jobs.js";
import "./teaching.js";

const FIELD = 0x0f1524, OBSTACLE = 0x2a354d, TARGET = 0xffb454;
const MARKUP = "</script><img src=x onerror=alert(1)>";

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
  discs:
    body: {kind: direct, speed: 1}
    start: {positions: [[-43, -23]], headings: [0]}
    look: {color: "#20c040", glyph: disc, size: 8}
`;

const meanDistance = (points, [x, y]) =>
    points.reduce((sum, p) => sum + Math.hypot(p[0] - x, p[1] - y), 0) / points.length;

scene("food is drawn until it is eaten, and again when it has regrown", async desk => {
    await show(desk, `
world: {size: [100, 60]}
groups:
  grass: {start: {positions: [[13, 7]]}, behaviors: {regrow: {after: 3}}, look: {color: "#20c040", size: 12}}
  sheep: {start: {positions: [[-23, 7]]}, behaviors: {catch: {prey: grass, radius: 40}}}
`);
    assertNear(await desk.colorAt([13, 7]), 0x20c040, "the grass");
    assertNear(await desk.colorAt([13, 9.5]), 0x20c040, "its round edge, where a dart has none");
    await advance(desk, 0, 1);
    assertNear(await desk.colorAt([13, 7]), await desk.colorAt([13, -17]), "its place");
    await advance(desk, 1, 4);
    assertNear(await desk.colorAt([13, 7]), 0x20c040, "the new grass");
});

scene("zones are drawn, and the floor as it is painted", async desk => {
    desk.write("painter.bzz", "function step() { floor.paint(23, 7, 8, 0) }");
    await show(desk, `
world: {size: [100, 60], zones: {nest: {at: [-23, 7], radius: 8, color: red}}, script: painter.bzz}
groups: {ants: {start: {positions: [[3, -23]]}, body: {speed: 0}}}
`);
    const white = await desk.colorAt([3, 7]);
    assert.ok(await desk.colorAt([-23, 7]) >> 16 > (white >> 16) + 50, "the nest is red");
    assert.equal(await desk.colorAt([23, 7]), white);
    await advance(desk, 0, 1);
    assert.ok((await desk.colorAt([23, 7]) & 255) < (white & 255) - 20, "the paint is dark");
});

scene("objects have their true shapes, and a moving obstacle is drawn where it is", async desk => {
    await show(desk, `
world: {size: [100, 60], obstacles: {ram: {kind: box, at: [-33 + 10 * t, 13], size: [12, 8]}}}
groups:
  plank:
    body: {kind: object, size: [30, 4]}
    start: {positions: [[3, -13]], headings: [90 deg]}
    look: {color: "#20c040"}
  drum: {body: {kind: object, radius: 5}, start: {positions: [[-13, 13]]}, look: {color: "#20c040"}}
`);
    const fill = 0x187333;
    assertNear(await desk.colorAt([3, -26]), fill, "the plank's end");
    assert.equal(await desk.colorAt([7, -13]), FIELD);
    assert.equal(await desk.colorAt([-33, 13]), OBSTACLE);
    await advance(desk, 0, 4);
    await desk.until(() => window.viewer.stage.picture.groups.every(({shown, to}) => shown === to));
    assert.equal(await desk.colorAt([-33, 13]), FIELD);
    assert.equal(await desk.colorAt([7, 16]), OBSTACLE);
    assertNear(await desk.colorAt([18, 16]), fill, "the drum that it has pushed");
});

scene("agents, glyphs, obstacles, targets, links and trails are drawn where they are", async (desk, page) => {
    await show(desk, STILL);
    assert.equal(await desk.colorAt([13, 3]), FIELD);
    assert.equal(await desk.colorAt([-33, 13]), OBSTACLE);
    assert.equal(await desk.colorAt([37, 16]), OBSTACLE);
    assertNear(await desk.colorAt([3, 17]), TARGET, "the target");
    assertNear(await desk.colorAt([-20.5, -13]), 0x20c040, "a dart's nose");
    assert.equal(await desk.colorAt([-25.5, -13]), FIELD, "a dart's notch");
    assert.notEqual(await desk.colorAt([23, -13]), FIELD, "the fish");
    assertNear(await desk.colorAt([-45.5, -23]), 0x20c040, "a disc, which has no notch");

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

    await desk.untilText("#digest", await desk.saveAndRun());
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
    await desk.untilText("#digest", digest);
    await desk.untilText("#charts output", measures["birds.gyration"].toPrecision(4));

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

scene("robots show their LEDs, rays and labels, and a click opens one's globals and log", async (desk, page) => {
    desk.write("robot.bzz", `
function step() {
    set_leds(255, 0, 0)
    debug.rays.add(0, 255, 0, 0.5, 0.0, 0.0)
    debug.print("${MARKUP}")
    word = "${MARKUP}"
    log(id, " says ", word)
}`);
    await show(desk, `
world: {size: [1.6, 1], edges: walls}
groups:
  robots:
    body: foot-bot
    start: {positions: [[-0.43, -0.23], [0.23, 0.13]], headings: [0, 0]}
    behaviors: {script: {file: robot.bzz}}`);
    await advance(desk, 0, 1);
    assertNear(await desk.colorAt([0.23 - 0.075, 0.13]), 0xff3838, "the ring of LEDs");
    assert.ok((await desk.colorAt([-0.13, -0.23]) >> 8 & 255) > 80, "the ray");
    assert.ok(await page.evaluate(() => {
        const canvas = document.getElementById("labels");
        return canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
    }), "the label");
    await page.mouse.click(...await desk.pixelOf([0.23, 0.13]));
    await page.locator("#agent-state", {hasText: MARKUP}).waitFor();
    assert.equal((await page.textContent("#agent-log")).split("] ")[1], `1: 1 says ${MARKUP}`);
    assert.equal(await page.locator("img").count(), 0);
});

scene("quadrotors are drawn as they tilt, with the formation's pins", async (desk, page) => {
    await show(desk, `
world: {size: [4, 4, 2]}
targets: {near: [-1.5, 0, 0], far: [1.9, 0, 0]}
formation:
  parts: {a: {count: 1, radius: 0}}
  pins: [{part: a, target: far}, {part: a, target: near, weight: 0.1}]
groups:
  drones:
    body: quadrotor
    start: {positions: [[0, 0, 0]], headings: [0]}
    behaviors: {follow: {control: lqr}}
    look: {color: "#ff0000", size: 1}`);
    await advance(desk, 0, 4);
    const {tilt, ties} = await page.evaluate(() => {
        const {groups, ties: lines} = window.viewer.stage.picture.frame;
        return {tilt: [...groups[0].tilt], ties: lines.length / 7};
    });
    assert.equal(ties, 2);
    assert.ok(tilt[0] === 0 && tilt[1] > 12, `the tilt is ${tilt}`);
    const [[x]] = await desk.positions(), pitch = tilt[1] * Math.PI / 127;
    const redAt = async point => await desk.colorAt(point) >> 16;
    const ahead = [x + 0.38 * Math.cos(pitch), 0.05, -0.38 * Math.sin(pitch)];
    assert.ok(await redAt(ahead) > 100, "the rotor ahead dips");
    assert.ok(await redAt([ahead[0], ahead[1], -ahead[2]]) < 100, "and does not rise");
});

scene("walkers are drawn, and a click sends a wave through the medium", async (desk, page) => {
    await show(desk, `
world: {size: [30, 20], edges: walls}
medium: {cell: 1, levels: 2, neighbors: 8}
groups:
  amoebae: {body: lattice, count: 1, behaviors: {chemotaxis: {emission: 0}}}`);
    const [[x, y]] = await desk.positions(), spot = [x < 0 ? 7.5 : -7.5, 0.5];
    assertNear(await desk.colorAt([x, y]), 0x35c98f, "the walker");
    await page.mouse.click(...await desk.pixelOf(spot));
    await advance(desk, 0, 4);
    const reds = [];
    for (const reach of [0, 3, 4, 6]) reds.push(await desk.colorAt([spot[0], 0.5 + reach]) >> 16);
    assert.ok(reds[0] === FIELD >> 16 && Math.max(reds[1], reds[2]) > 120 && reds[3] === FIELD >> 16, String(reds));
    const [front, edge] = [Math.max(reds[1], reds[2]), await desk.colorAt([spot[0], reds[2] > reds[1] ? 5 : 4]) >> 16];
    assert.ok(edge > reds[3] + 20 && edge < front - 40, `a wave fades out, as no wall does: ${front}, ${edge}`);
});

scene("a formation's points and edges are drawn", async desk => {
    await show(desk, `
world: {size: [10, 6]}
targets: {goal: {at: [0.3, 0.3]}}
formation:
  parts: {square: {shape: ring, count: 4, radius: 2}}
  pins: [{part: square, end: centroid, target: goal}]`);
    const [ax, ay, , bx, by] = await desk.page.evaluate(() => [...window.viewer.stage.picture.figures[1].to]);
    assert.ok(Math.hypot(ax - bx, ay - by) > 2);
    assertNear(await desk.colorAt([ax, ay]), 0x6fb7ff, "a point");
    assert.ok((await desk.colorAt([(ax + bx) / 2, (ay + by) / 2]) & 255) > 100, "an edge");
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

scene("numbers colour agents, and bars explain them, live and in a page of its own", async (desk, page) => {
    const INDIGO = 0x3f50ba, GOLD = 0xf2c618;
    const ends = () => page.locator("#bars .ends span").allTextContents();
    await show(desk, `
steps: 2
world: {size: [100, 60], edges: walls}
groups:
  "${MARKUP}":
    body: direct
    start: {positions: [[-30, 10], [0, 10]]}
    state: {heat: 10 * index}
    behaviors: {rule: {set: {heat: id * (40 if step == 0 else 30)}}}
    look: {color_by: heat, size: 12}
  flags:
    body: direct
    start: {positions: [[-30, -10], [0, -10]]}
    state: {kind: 1 + index}
    look: {color_by: kind, colors: [red, "#20c040"], size: 12}
`);
    assertNear(await desk.colorAt([-30, 10]), INDIGO, "the coldest");
    assertNear(await desk.colorAt([0, 10]), GOLD, "the hottest");
    assertNear(await desk.colorAt([-30, -10]), 0x20c040, "a listed value");
    assert.deepEqual(await page.locator("#bars figcaption").allTextContents(), [`${MARKUP} heat`, "flags kind"]);
    assert.deepEqual(await page.locator("#bars .swatches span").allTextContents(), ["0", "1", "other"]);
    assert.deepEqual(await ends(), ["0", "10"]);
    await advance(desk, 0, 1);
    await advance(desk, 1, 2);
    assertNear(await desk.colorAt([0, 10]), 0xff8649, "three quarters of the way");
    assert.deepEqual(await ends(), ["0", "40"], "the bar has widened, and stays so");

    desk.throng("render", "scene.yaml", "-o", "replay.html", "--from", "2");
    await desk.go(pathToFileURL(join(desk.folder, "replay.html")).href, "main.js");
    await desk.untilStep(2);
    assertNear(await desk.colorAt([0, 10]), GOLD, "the hottest in a replay");
    assert.deepEqual(await ends(), ["0", "30"]);
});

scene("a field is drawn with its bar, and the menu chooses another, live and in a page", async (desk, page) => {
    const chooseNorth = async () => {
        assertNear(await desk.colorAt([25, -15]), 0xff0000, "the first field");
        assert.deepEqual(await page.locator("#bars .ends span").allTextContents(), ["0", "4"]);
        await page.selectOption("#field", {label: "north"});
        await desk.until(() => window.viewer.stage.picture.shownField()?.bar.scale.name === "north");
        assertNear(await desk.colorAt([-25, 15]), 0x00ff00, "the chosen field");
        assert.deepEqual(await page.locator("#bars figcaption").allTextContents(), [" north"]);
    };
    await show(desk, `
steps: 1
world: {size: [100, 60], edges: walls}
fields:
  east: {start: 4 * (x > 0), look: "#ff0000"}
  north: {start: y > 0, look: "#00ff00"}
`);
    await chooseNorth();
    desk.throng("render", "scene.yaml", "-o", "replay.html", "--from", "1");
    await desk.go(pathToFileURL(join(desk.folder, "replay.html")).href, "main.js");
    await desk.untilStep(1);
    await chooseNorth();
});

scene("the gallery opens an example, which fits a phone", async (desk, page) => {
    await desk.view("--paused");
    await page.locator(".card .drawn").first().waitFor();
    const shelves = await page.$$eval("#cards > *", all => all.map(each => each.name ?? `# ${each.textContent}`));
    assert.deepEqual(shelves.filter(name => !name.startsWith("#")).sort(),
        desk.throng("examples").trim().split("\n").map(line => line.split(" ")[0]).sort(),
        "SUBJECTS in web/gallery.js names each example once");
    assert.equal(shelves.slice(0, shelves.indexOf("gusts")).findLast(name => name.startsWith("#")), "# Quadrotors");
    await page.tap(".card[name=vicsek]");
    await desk.untilStep(0);
    for (const part of ["#world", "#play", "#clock", "#home", "aside"]) {
        const {x, y, width, height} = await page.locator(part).boundingBox();
        assert.ok(x >= 0 && x + width <= 360 && y + height <= 640 && height > 14, part);
    }
    await desk.until(() => window.viewer.stage.camera.height > 320);
    await desk.untilStep(0);
    const scale = () => page.evaluate(() => window.viewer.stage.camera.scale), whole = await scale();
    const fingers = await page.context().newCDPSession(page);
    for (const [type, gap] of [["touchStart", 30], ["touchMove", 60], ["touchEnd", 0]]) {
        const touchPoints = gap ? [{x: 150 - gap, y: 200}, {x: 150 + gap, y: 200}] : [];
        await fingers.send("Input.dispatchTouchEvent", {type, touchPoints});
    }
    assert.ok(Math.abs(await scale() / whole - 2) < 0.2, "a pinch zooms");
    await page.tap("#play");
    await desk.until(() => window.viewer.stage.picture.frame.step > 0);
    await page.tap("#play");

    await page.tap("#panel");
    await page.locator('[type=text][aria-label$="vicsek.noise"]').fill("0.5");
    await page.keyboard.press("Enter");
    await page.locator("#undo").waitFor();
    const digest = await page.textContent("#digest:enabled");
    for (const leave of [() => page.tap("#home"), () => page.goBack()]) {
        await leave();
        await desk.until(() => document.body.dataset.mode === "gallery" && !history.state);
        await page.goForward();
        await desk.until(() => window.viewer.stage.picture?.frame.step > 0);
        assert.equal(await page.textContent("#digest"), digest, "Forward gives the run as it was");
    }
}, PHONE);
