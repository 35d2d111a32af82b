/* What learners need: units, ranges, marks on charts, and views that fill a screen. browser.js runs these. */

import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {join} from "node:path";
import {pathToFileURL} from "node:url";
import {advance, assertNear, boxOf, PHONE, scene, show, type} from "./scenes.js";

/** The unit beside a setting, and what its box says with the slider at each end. */
async function scaleOf(page, path) {
    await boxOf(page, path).waitFor({state: "attached"});
    return boxOf(page, path).evaluate(box => {
        const row = box.closest(".row"), slider = row.querySelector("[type=range]");
        const ends = [slider.min, slider.max].map(notch => {
            slider.value = notch;
            slider.oninput();
            return Number(box.value);
        });
        return [...ends, row.querySelector("small").textContent];
    });
}

scene("robots' sliders have units, and span what matters", async (desk, page) => {
    await show(desk, `
parameters: {mass: 0}
world: {size: [3, 4]}
groups:
  robots:
    count: 2
    body: {kind: foot-bot, max_speed: 0.15}
    behaviors:
      cohesion: {radius: all}
      lennard_jones: {distance: 0.3}
      vicsek: {noise: 1}
      rule: {weight: 1 + id, steer: [mass, 0]}`);
    assert.equal(await boxOf(page, "cohesion.radius").inputValue(), "all");
    assert.equal(await page.locator('textarea[aria-label$="rule.weight"]').inputValue(), "1 + id");
    assert.equal(await page.locator('[aria-label$="die_when"], [aria-label="world.wind"]').count(), 0);
    assert.match(await page.textContent("#scale"), /^[\d.]+ m$/);
    await advance(desk, 0, 2);
    assert.equal(await page.textContent("#time"), "0.20 s");
    for (const [path, scale] of Object.entries({
        "parameters.mass": [0, 1, ""],
        "max_speed": [0.00005, 0.5, "m/s"],
        "max_push": [1e-9, 50, "N"],
        "soft_turn": [0, 3.14, "rad"],
        "vicsek.noise": [0, 6.28, "rad"],
        "vicsek.radius": [0.0005, 5, "m"],
        "lennard_jones.distance": [0.0001, 1, "m"],
        "lennard_jones.repulsion": [0, 20, ""],
    })) assert.deepEqual(await scaleOf(page, path), scale, path);
});

scene("`die_when` is edited, and charts mark that and the scenario's events, in replays too", async (desk, page) => {
    const EVENTS = ["event, step 1 remove id 0 of dots", "event, step 2 dots.body.max_speed = 2"];
    const untilMarks = marks => desk.until(wanted =>
        [...document.querySelectorAll("#chart-marks li")].map(li => li.textContent).join() === wanted, marks.join());
    await show(desk, `# Dots that go.
steps: 5
groups: {dots: {count: 9, body: {max_speed: 1}, behaviors: {rule: {die_when: id > 99}}}}
events:
  - {when: dots.count < 9, set: {groups.dots.body.max_speed: 2}}
  - {step: 1, remove: {id: 0}}
measures: [dots.count]`);
    assert.equal((await scaleOf(page, "min_speed"))[2], "", "the user chose this world's units");
    await page.click("#undo");
    await page.locator("#undo").waitFor({state: "hidden"});
    await advance(desk, 0, 3);
    await type(page, "die_when", "id > 5");
    await advance(desk, 3, 5);
    await desk.untilText("#charts output", "5");
    await untilMarks([...EVENTS, "you, step 3 dots.rule.die_when = id > 5"]);
    await desk.until(() => {
        const canvas = document.querySelector("#charts canvas");
        const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return new Uint32Array(data.buffer).includes(0xff54b4ff); // an event's amber
    });
    await desk.untilText("#digest", await desk.saveAndRun());

    desk.throng("run", "scene.yaml", "--out", "run");
    for (const source of ["run", "scene.yaml"]) {
        desk.throng("render", source, "-o", `${source}.html`);
        await desk.go(pathToFileURL(join(desk.folder, `${source}.html`)).href, "main.js");
        await untilMarks(EVENTS);
    }
    assert.equal(await page.textContent("#purpose"), "Dots that go.");
});

scene("a tuned run is handed on as settings, and slips at the panel can be undone", async (desk, page) => {
    const rowOf = path => page.locator(".row", {has: boxOf(page, path)});
    await show(desk, `# A lesson.
parameters: {pull: 0.3}
groups: {dots: {count: 3, body: {speed: 1}, behaviors: {rule: {steer: -pull * position}}}}
measures: [dots.gyration]`);
    await page.click("#charts figure"); // it stays open while the panel is used
    await type(page, "pull", "much");
    await rowOf("pull").locator("[role=alert]", {hasText: "much"}).waitFor();
    for (const value of ["100", "0.1"]) {
        await type(page, "pull", value);
        await desk.until(wanted => window.viewer.settings.byPath.get("parameters.pull").value === wanted, value);
    }
    assert.equal(await rowOf("pull").locator("[role=alert]").textContent(), "");
    assert.deepEqual(await scaleOf(page, "pull"), [0, 0.5, ""]);
    await type(page, "body.speed", "2");
    await type(page, "steer", "");
    assert.equal(await boxOf(page, "steer").inputValue(), "-pull * position");
    await advance(desk, 0, 4);
    assert.deepEqual(await page.locator("#chart[open] li span").allTextContents(),
        ["pull = 0.5", "dots.body.speed = 2.0"]);
    await desk.untilText("#digest", await desk.saveAndRun());
    const saved = readFileSync(join(desk.folder, "scene-saved.yaml"), "utf8");
    assert.match(saved, /\n# A lesson\.\n[^]*pull: 0\.5/);
    assert.doesNotMatch(saved, /parameters\.pull/, "an event would override --set");

    await type(page, "steer", "position / (id - 2)");
    await page.click("#step");
    await desk.untilText("#agent-name", "dots · 2");
    await rowOf("steer").locator(".undo").click();
    await rowOf("steer").locator(".undo").waitFor({state: "hidden"});
    const failing = await desk.save();
    assert.throws(() => desk.throng("run", failing), /non-finite for agent 2/);
    await page.click("#retry");
    await desk.untilStep(0);
    await advance(desk, 0, 1);
    assert.equal(await page.locator(".row.edited [aria-label$=pull]").count(), 2, "the slider and its box are marked");
});

scene("a wide world stands on end on a phone, with nothing over it", async (desk, page) => {
    await show(desk, `
world: {size: [1100, 800], edges: walls}
fields: {corner: {start: x > 400 and y > 200, look: "#ff0000"}}`);
    const [[right, bottom], [left, top]] = [await desk.pixelOf([-550, -400]), await desk.pixelOf([550, 400])];
    assert.ok(bottom - top > 300 && bottom - top > right - left && left >= 0 && right <= 360, "it fills the stage");
    for (const part of ["#bars figure", "#tools", "#panel"]) {
        const {y, height} = await page.locator(part).boundingBox();
        assert.ok(y + height <= top || y >= bottom, `${part} is clear of it`);
    }
    await page.mouse.move(...await desk.pixelOf([450, 300]));
    for (let turns = 0; turns < 2; turns++) await page.mouse.wheel(0, -250);
    await desk.until(() => window.viewer.stage.picture.frame.fields[0].raster.cell[0] === 1);
    assertNear(await desk.colorAt([410, 210]), 0xff0000, "the corner, whose own cells are sent");
}, PHONE);

scene("a box in 3-D fills the view, and very short steps run in real time", async (desk, page) => {
    await show(desk, "dt: 0.002\nworld: {size: [30, 10, 3]}\ngroups: {dots: {count: 1}}");
    await desk.untilText("#speed", "500/s");
    const {width} = await page.locator("#stage").boundingBox(), across = [];
    for (const x of [-15, 15])
        for (const y of [-5, 5]) across.push((await desk.pixelOf([x, y, 1.5]))[0]);
    const [left, right] = [Math.min(...across), Math.max(...across)];
    assert.ok(left > 0 && right < width && right - left > 0.8 * width, `it spans ${left} to ${right} of ${width}`);
});
