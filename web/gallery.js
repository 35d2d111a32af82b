/* The built-in examples, each with a picture of a short run of it. */

/** @import {Gpu} from "./gpu.js" */
/** @import {Example, Preview} from "./types.js" */
import {Camera} from "./camera.js";
import {byId, formatNumber, make, withCode} from "./dom.js";
import {DEFAULT_LOOKS, linksSuit, Picture} from "./picture.js";

const [WIDTH, HEIGHT] = [360, 240];

/** Each subject's title, and its examples in the order in which they are shown. */
const SUBJECTS = {
    "Flocks and schools": "aquarium hunt species couzin vicsek boids boids-3d flock murmuration",
    "Models written as rules": "swarmalators mill active cucker-smale leaders escape",
    "Life and death": "meadow epidemic",
    "Trails and chemicals": "ants physarum amoebae gray-scott",
    "Gathering by waves": `gathering gathering-maze gathering-obstacles gathering-noise gathering-extinct
        gathering-incoherent gathering-robots`,
    "Robots and scripts": `hexagon square lattice-hexagonal lattice-square gradient consensus avoidance boids-buzz
        falcons`,
    "Robots with a task": "foraging clustering transport exploration perception kilobots",
    "Formations": "fleet rescaling convoy escort shepherds losses muster",
    "Quadrotors": "gusts dropouts straggler",
};

/**
 * Fills the card: a flock that fills its world is cropped, and a small party is shown close.
 * @param {Picture} picture
 */
function cameraFor(picture) {
    const {scene} = picture, {center, size} = picture.box();
    const camera = Object.assign(new Camera(), {width: WIDTH, height: HEIGHT, solid: scene.dimensions === 3, center});
    camera.scale = camera.scaleFor(size);
    if (camera.solid || !scene.size) return camera;
    if (scene.edges === "wrap" || scene.medium_levels)
        camera.scale = 1.01 * Math.max(WIDTH / size[0], HEIGHT / size[1]);
    const points = [...picture.groups, ...picture.figures].flatMap(({to}) => [...to]);
    const [low, high] = [Math.min, Math.max].map(pick => [0, 1].map(axis =>
        points.filter((part, i) => i % 3 === axis && !Number.isNaN(part)).reduce((a, b) => pick(a, b), pick())));
    const close = Math.min(0.8 * camera.scaleFor(high.map((part, axis) => part - low[axis])), 2.5 * camera.scale);
    if (close > camera.scale && !scene.medium_levels && !scene.fields.length)
        Object.assign(camera, {scale: close, center: [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, 0]});
    return camera;
}

export class Gallery {
    /** @type {Map<string, HTMLCanvasElement>} */
    #canvases = new Map();

    /**
     * @param {Gpu} gpu
     * @param {(name: string | null) => void} choose an example, or with null the gallery
     */
    constructor(gpu, choose) {
        this.gpu = gpu;
        this.choose = choose;
        addEventListener("popstate", ({state}) => choose(state?.example ?? null));
    }

    /**
     * An open example follows the gallery in the browser's history, so that Back and Forward go between them.
     * @param {string} example
     */
    leaveFor(example) {
        if (history.state?.example) history.replaceState({example}, "");
        else history.pushState({example}, "");
    }

    /** @param {Example[]} examples */
    open(examples) {
        if (history.state?.example) history.back();
        if (this.#canvases.size) return;
        const cards = new Map(examples.map(example => [example.name, this.#card(example)]));
        for (const [subject, names] of Object.entries(SUBJECTS))
            byId("cards").append(make("h2", {}, subject), ...names.split(/\s+/).flatMap(name => cards.get(name) ?? []));
    }

    /** @param {Preview} preview */
    show({scene, frames}) {
        const canvas = this.#canvases.get(scene.title), {gpu} = this;
        if (!canvas) return;
        const looks = {...DEFAULT_LOOKS, links: linksSuit(scene), field: scene.fields.findIndex(({shown}) => shown)};
        const picture = new Picture(gpu, scene, {...frames[0], bounds: frames[frames.length - 1].bounds}, looks);
        for (const frame of frames.slice(1)) picture.take(frame);
        picture.draw(cameraFor(picture), Math.min(devicePixelRatio, 2), 1);
        Object.assign(canvas, {width: gpu.canvas.width, height: gpu.canvas.height, className: "drawn"});
        canvas.getContext("2d")?.drawImage(gpu.canvas, 0, 0);
    }

    /** @param {Example} example */
    #card({name, description, agents}) {
        const canvas = make("canvas", {width: WIDTH, height: HEIGHT});
        this.#canvases.set(name, canvas);
        return make("button", {className: "card", name, onclick: () => this.choose(name)}, canvas,
            make("h3", {}, name, make("small", {}, agents ? `${formatNumber(agents)} agents` : "")),
            make("p", {}, ...withCode(description)));
    }
}
