/* Ordinary jobs, each from start to end: tuning, debugging, teaching and looking back. browser.js runs them. */

import assert from "node:assert/strict";
import {once} from "node:events";
import {readFileSync} from "node:fs";
import {join} from "node:path";
import {pathToFileURL} from "node:url";
import {advance, boxOf, FLOCK, PHONE, scene, show, type} from "./scenes.js";

const untilValue = (desk, path, value) =>
    desk.until(([name, wanted]) => window.viewer.settings.byPath.get(name)?.value === wanted, [path, value]);

scene("tuning outlasts edits of the file, errors stay, and what cannot be done says why", async (desk, page) => {
    const [WEIGHT, SIGHT] = ["groups.birds.behaviors.cohesion.weight", "groups.birds.sight"];
    const file = FLOCK.replace("max_speed", "speed") +
        "targets: {route: {waypoints: [[-30, 0], [30, 0]]}, middle: {follow: birds, at: [0, 25]}}\n";
    const address = await desk.view(desk.write("scene.yaml", file), "--paused");
    await desk.untilStep(0);
    await page.keyboard.press("n");
    await desk.untilText("#seed", "seed 2");
    await type(page, WEIGHT, "0.3");
    await type(page, SIGHT, "7");
    await type(page, "body.min_speed", "2");
    await untilValue(desk, "groups.birds.body.max_speed", "2");
    await desk.untilText("#digest", await desk.saveAndRun());

    const placeOf = f => page.evaluate(i => [...window.viewer.stage.picture.figures[i].to.subarray(0, 2)], f);
    for (const [f, goal] of [[10, -20], [-10, -35]].entries()) {
        await page.mouse.move(...await desk.pixelOf(await placeOf(f)));
        await page.mouse.down();
        await page.mouse.move(...await desk.pixelOf(goal));
        await page.mouse.up();
        await advance(desk, 3 * f, 3 * f + 3);
        const [x, y] = await placeOf(f);
        assert.ok(Math.hypot(x - goal[0], y - goal[1]) < 0.5, `a dragged target is at ${x}, ${y}`);
    }
    await desk.untilText("#digest", await desk.saveAndRun());

    desk.write("scene.yaml", file.replace("sight: 10", "sight: 12"));
    await untilValue(desk, SIGHT, "12");
    assert.equal(await boxOf(page, WEIGHT).inputValue(), "0.3");
    assert.equal(await page.textContent("#seed"), "seed 2");
    await desk.untilText("#toasts", `Reloaded, without what you set for ${SIGHT}`);

    desk.write("scene.yaml", file.replace("sight", "site"));
    await page.click("#dismiss");
    await page.click("#restart");
    await page.locator("#problem", {hasText: "site"}).waitFor();

    await page.evaluate(async () => {
        for (let others = 0; others < 7; others++) {
            const socket = new WebSocket(`${location.href.replace("http", "ws")}socket`);
            (window.sockets ??= []).push(socket);
            await new Promise(resolve => socket.onmessage = resolve);
        }
    });
    const ninth = await page.context().newPage();
    await ninth.goto(address);
    await ninth.locator("#problem", {hasText: "Eight pages"}).waitFor();
    await ninth.close();

    desk.programs[0].kill("SIGINT");
    await once(desk.programs[0], "exit");
    await page.locator("#problem", {hasText: "connection"}).waitFor();
    await page.click("#dismiss");
    await page.click("#save");
    await page.locator("#problem", {hasText: "saved"}).waitFor();
});

scene("a script is debugged: it waits for its fix, and its robots' tables, log and error show", async (desk, page) => {
    desk.write("robot.bzz", `include "my lib.bzz"
function step() {
    set_leds(255 * (id % 2), 255, 0)
    log("here")
    turns = turns + 1
    if (turns == 2 and id == 1042) missing()
}`);
    await desk.view(desk.write("scene.yaml", `
medium: {cell: 0.5}
world: {size: [6, 6]}
groups:
  robots:
    count: 120
    body: foot-bot
    start: {grid: 0.5}
    behaviors: {script: {file: robot.bzz, first_id: 1000}}`), "--paused");
    await page.locator("#problem", {hasText: "cannot find the include"}).waitFor();
    desk.write("my lib.bzz", `turns = 0
nearly = 0.999996
words = "pi is 3.14159265"
lines = "a\\nb"
nest = {.inner = {.depth = 2}}
nest.loop = nest`);
    await desk.untilStep(0);
    await advance(desk, 0, 1);
    await page.locator("#log-lines", {hasText: "20 lines left out"}).waitFor();
    assert.deepEqual(await page.locator("#legend li").allTextContents(), ["robots120, by LED", "wavesmedium"]);

    const seventh = (await desk.positions())[7];
    await page.mouse.click(...await desk.pixelOf(seventh), {delay: 300});
    await desk.untilText("#agent-name", "robots · 7");
    const valueOf = name => page.locator(`#agent-state dt:text-is("${name}") + dd`);
    assert.equal(await valueOf("nearly").textContent(), "0.999996");
    assert.equal(await valueOf("words").textContent(), "pi is 3.14159265");
    assert.equal(await valueOf("lines").textContent(), '"a\\nb"');
    assert.ok(await valueOf("depth").isHidden());
    for (const table of ["nest", "inner"]) await valueOf(table).click();
    assert.ok(await valueOf("depth").isVisible());
    const [[x, y], card] = await Promise.all([desk.pixelOf(seventh), page.locator("#agent").boundingBox()]);
    assert.ok(x < card.x || x > card.x + card.width || y < card.y || y > card.y + card.height, "the card is clear");
    assert.ok(await page.locator("#labels").isHidden());
    await page.keyboard.press("i");
    await page.locator("#labels").waitFor();
    assert.ok(await page.locator("#undo").isHidden(), "a slow click does not touch the swarm");

    await page.fill("#find", "99");
    await page.keyboard.press("Enter");
    await desk.untilText("#agent-name", "robots · 99");
    await page.click("#step");
    await desk.untilText("#agent-name", "robots · 42");
});

scene("a rule is edited as it runs, the page explains it, and a phone scatters fish", async (desk, page) => {
    await show(desk, `# Fish that \`warm\` up.
# Try it.
parameters: {gain: 2}
world: {size: [800, 450]}
groups:
  fish:
    count: 60
    body: {kind: inertial, min_speed: 1, max_speed: 3, max_turn: 10 deg}
    sight: 50
    state: {heat: 0}
    behaviors:
      rule: {set: {heat: heat + gain}}
      bound: {weight: 0.5, margin: 70}
    look: {color: "#20c040"}
measures: [fish.heat.mean, hottest: {value: fish.heat.max, over: max}, fish.speed]`);
    await page.tap("#panel");
    assert.equal(await page.textContent("#purpose"), "Fish that warm up. Try it.");
    assert.equal(await page.locator("#setting-list summary").first().textContent(), "parameters");
    await advance(desk, 0, 2);
    await type(page, "set.heat", "heat + gian");
    await page.locator(".row [role=alert]", {hasText: "gain"}).waitFor();
    assert.equal(await boxOf(page, "set.heat").evaluate(box => box.value.slice(box.selectionStart)), "gian");
    assert.equal(await page.locator("[aria-label*=radio]").count(), 0);
    await advance(desk, 2, 3);
    await type(page, "set.heat", "heat + gain^2");
    await advance(desk, 3, 5);
    await desk.untilText("#charts output", "14");

    assert.match(await page.locator("#charts figure").nth(1).getAttribute("title"), /fish.heat.max, max over time/);
    await page.locator("#charts figure").last().click();
    assert.match(await page.textContent("#chart-meaning"), /speed/);
    await desk.until(() => {
        const canvas = document.getElementById("chart-canvas");
        const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return new Uint32Array(data.buffer).includes(0xff40c020); // the group's colour
    });
    await page.keyboard.press("Escape");

    await page.tap("#toggle-panel");
    await desk.until(() => window.viewer.stage.camera.turned);
    await desk.untilStep(5);
    await page.tap("#tool-scatter");
    const [x, y] = await desk.pixelOf([0, 0]), finger = await page.context().newCDPSession(page);
    await finger.send("Input.dispatchTouchEvent", {type: "touchStart", touchPoints: [{x, y}]});
    await desk.until(() => window.viewer.stage.touch?.evade);
    await advance(desk, 5, 250);
    for (const [across, up] of await desk.positions())
        assert.ok(Math.hypot(across, up) > 50 && Math.abs(across) < 420 && Math.abs(up) < 245, `${across}, ${up}`);
    await finger.send("Input.dispatchTouchEvent", {type: "touchEnd", touchPoints: []});
    await desk.untilText("#digest", await desk.saveAndRun());
}, PHONE);

scene("a replay shows each step's own measures, and follows its files", async (desk, page) => {
    desk.write("robot.bzz", 'n = 0\nfunction step() { n = n + 1 log("turn ", n) if (n == 30) missing() }');
    desk.write("robot.yaml", "groups: {robots: {count: 1, body: foot-bot, behaviors: {script: {file: robot.bzz}}}}");
    desk.write("scene.yaml", `
groups: {dots: {count: 1}}
measures: [{spike: 9000 if step == 1001 else step}]
record: {frames: 451, measures: 1}`);
    const scrub = async () => {
        await page.locator("#scrubber").fill("4");
        await desk.untilStep(1804);
        assert.deepEqual(await page.locator("#charts :is(small, output)").allTextContents(), ["0 – 9,000", "1,804"]);
    };
    desk.throng("run", "scene.yaml", "--steps", "3000", "--out", "run");
    const address = await desk.view("run");
    await scrub();
    desk.throng("render", "run", "-o", "replay.html");
    await desk.go(pathToFileURL(join(desk.folder, "replay.html")).href, "main.js");
    await scrub();

    await desk.go(address, "./main.js");
    await scrub();
    desk.throng("resume", "run", "--steps", "4000");
    await desk.until(() => window.viewer.charts.rows.at(-1)[0] === 4000);
    assert.equal(await page.textContent("#step-count"), "1,804");

    assert.throws(() => desk.throng("run", "robot.yaml", "--out", "run", "--force"));
    await desk.untilText("#ending", "failed");
    const {error} = JSON.parse(readFileSync(join(desk.folder, "run", "summary.json"), "utf8"));
    assert.equal(await page.textContent("#problem-text"), error);
    assert.match(await page.textContent("#log-lines"), /turn 29/);
    assert.equal(await page.evaluate(() => window.viewer.stage.scene.groups[0].name), "robots");
});
