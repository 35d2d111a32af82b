/* The built-in examples, each with a picture of a short run of it. */

/** @import {Gpu} from "./gpu.js" */
/** @import {Preview} from "./types.js" */
import {Camera} from "./camera.js";
import {byId, formatNumber, make} from "./dom.js";
import {DEFAULT_LOOKS, Picture} from "./picture.js";

const [WIDTH, HEIGHT] = [360, 240];

export class Gallery {
    /** @type {Map<string, {canvas: HTMLCanvasElement, facts: HTMLElement}>} */
    #cards = new Map();

    /**
     * @param {Gpu} gpu
     * @param {(name: string) => void} choose
     */
    constructor(gpu, choose) {
        this.gpu = gpu;
        this.choose = choose;
    }

    /** @param {{name: string, description: string}[]} examples */
    open(examples) {
        if (this.#cards.size) return;
        byId("cards").append(...examples.map(({name, description}) => {
            const canvas = make("canvas", {width: WIDTH, height: HEIGHT}), facts = make("small");
            const words = description.split("`").map((part, i) => i % 2 ? make("code", {}, part) : part);
            this.#cards.set(name, {canvas, facts});
            return make("button", {className: "card", name, onclick: () => this.choose(name)},
                canvas, make("h2", {}, name, facts), make("p", {}, ...words));
        }));
    }

    /** @param {Preview} preview */
    show({scene, frames}) {
        const card = this.#cards.get(scene.title);
        if (!card) return;
        const last = frames[frames.length - 1];
        const robots = scene.groups.some(group => group.radius > 0);
        const looks = {...DEFAULT_LOOKS, size: robots ? 1 : 1.2, links: robots};
        const picture = new Picture(this.gpu, scene, {...frames[0], bounds: last.bounds}, looks);
        for (const frame of frames.slice(1)) picture.take(frame);
        const camera = Object.assign(new Camera(), {width: WIDTH, height: HEIGHT, solid: scene.dimensions === 3});
        const {center, size} = picture.box();
        /* A flock that fills its world is cropped to fill the card. */
        const fills = scene.edges === "wrap" && !camera.solid;
        camera.center = center;
        camera.scale = fills ? 1.01 * Math.max(WIDTH / size[0], HEIGHT / size[1]) : camera.scaleFor(size);
        picture.draw(camera, Math.min(devicePixelRatio, 2), 1);
        Object.assign(card.canvas, {width: this.gpu.canvas.width, height: this.gpu.canvas.height, className: "drawn"});
        card.canvas.getContext("2d")?.drawImage(this.gpu.canvas, 0, 0);
        const agents = last.groups.reduce((sum, group) => sum + group.total, 0);
        const facts = [agents && `${formatNumber(agents)} agents`, camera.solid && "3-D"];
        card.facts.textContent = facts.filter(Boolean).join(" · ");
    }
}
