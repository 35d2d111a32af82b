/* What kind of quantity a setting is, and its unit. */

/** @import {Scene, Setting} from "./types.js" */

/** The settings of each unit, by their keys. */
const KEYS = {
    "m": `sight link_distance radius range camera_range proximity_range noise pose_noise altitude arm distance repulsion
        orientation attraction slowing lookahead margin ground within at offset excite waypoints`,
    "s": "dt lag after duration lifespan min_age horizon",
    "m/s": "speed min_speed max_speed above max_correction wind",
    "m/s²": "max_force",
    "m²/s": "diffusion",
    "1/s": "gain damping rate decay drain mortality",
    "1/m": "effort",
    "rad": "view angle heading hard_turn soft_turn no_turn max_tilt camera_aperture heading_noise",
    "rad/s": "max_turn jitter",
    "kg": "mass",
    "kg·m²": "inertia",
    "N": "max_push max_thrust",
    "N·m": "turn_friction",
    "N·s/m": "drag",
};
const UNITS = new Map(Object.entries(KEYS).flatMap(([unit, keys]) => keys.split(/\s+/).map(key => [key, unit])));

/** Parameters, globals and the entries of a rule's maps have names that the user chose. */
const OWN_NAME = /^parameters\.|\.globals\.|\.behaviors\.[^.]+\.[^.]+\./;

/** Bodies that have no units of their own. */
const ABSTRACT_BODIES = ["inertial", "direct", "lattice"];

/**
 * Whether lengths are metres, and times seconds.
 * @param {Scene} scene
 */
export function isPhysical({groups}) {
    return groups.some(({body}) => !ABSTRACT_BODIES.includes(body));
}

/**
 * The unit that it has in a physical world, or "". A few keys mean different things in different behaviours.
 * @param {Pick<Setting, "path" | "help">} setting
 */
export function siUnitOf({path, help}) {
    const key = path.slice(path.lastIndexOf(".") + 1);
    if (OWN_NAME.test(path) || /^the (exponent|energy)|^how fast it grows/.test(help)) return "";
    return key === "noise" && help.includes("radians") ? "rad" : UNITS.get(key) ?? "";
}

/**
 * In a world whose units the user chose, only angles have a known one.
 * @param {Setting} setting
 * @param {Scene} scene
 */
export function unitOf(setting, scene) {
    const unit = siUnitOf(setting);
    return isPhysical(scene) || unit === "rad" ? unit : unit === "rad/s" ? "rad/t" : "";
}
