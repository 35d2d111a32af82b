/* A scene is a test with a desk of its own. All share one browser, and those of a device one tab, which is costly
 * to open. */

import assert from "node:assert/strict";
import {after, before, test} from "node:test";
import {Desk, launch, openTab} from "./driver.js";

export const FLOCK = `
world: {size: [100, 100], edges: walls}
groups:
  birds:
    count: 40
    body: {kind: inertial, max_speed: 1}
    sight: 10
    behaviors: {cohesion: 0}
measures: [birds.gyration]
`;

export const PHONE = {viewport: {width: 360, height: 640}, hasTouch: true, isMobile: true};

const tabs = new Map();
let browser;
before(async () => browser = await launch());
after(() => browser.close());

export function scene(name, body, device) {
    test(name, async () => {
        if (!tabs.has(device)) tabs.set(device, await openTab(browser, device));
        const desk = new Desk(tabs.get(device));
        try {
            await body(desk, desk.page);
        } finally {
            await desk.close();
        }
    });
}

export async function show(desk, yaml, ...flags) {
    await desk.view(desk.write("scene.yaml", yaml), "--paused", ...flags);
    await desk.untilStep(0);
}

export async function advance(desk, from, to) {
    await desk.page.evaluate(steps => {
        while (steps--) document.getElementById("step").click();
    }, to - from);
    await desk.untilStep(to);
}

export function assertNear(color, wanted, what) {
    const off = Math.max(...[0, 8, 16].map(shift => Math.abs((color >> shift & 255) - (wanted >> shift & 255))));
    assert.ok(off <= 24, `${what} is ${color.toString(16)}, not ${wanted.toString(16)}`);
}

export const boxOf = (page, path) => page.locator(`:is([type=text], textarea)[aria-label$="${path}"]`);

export async function type(page, path, text) {
    await boxOf(page, path).fill(text);
    await page.keyboard.press("Enter");
}
