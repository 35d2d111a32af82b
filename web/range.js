/* The span of a setting's slider. */

/** @import {Setting} from "./types.js" */
import {clamp, roundUp} from "./dom.js";
import {siUnitOf} from "./units.js";

export const NOTCHES = 1000;
const TURN = 2 * Math.PI;

/**
 * What a setting is measured against.
 * @typedef {object} Yardsticks
 * @property {number} width of the world from corner to corner; infinite if it is endless
 * @property {number} sight of the setting's group, or NaN
 * @property {number} speed the group's greatest, or NaN
 */

/**
 * A size that makes sense for a setting, even if it is 0 or not set.
 * @param {Setting} setting
 * @param {number} value
 * @param {Yardsticks} yardsticks
 */
function usualSize(setting, value, {width, sight, speed}) {
    const unit = siUnitOf(setting), length = sight || width / 10;
    const sizes = [setting.path.endsWith(".min_speed") ? speed : 0, Math.abs(value)];
    if (unit === "m") sizes.push(setting.path.endsWith("noise") ? length / 20 : length);
    if (unit === "m/s") sizes.push(speed);
    return sizes.find(size => size > 0 && Number.isFinite(size)) ?? (setting.type === "integer" ? 5 : 1 / 3);
}

/**
 * More can be typed, but seldom matters: a whole turn, half a turn from the heading, or the world's width.
 * @param {Setting} setting
 * @param {Yardsticks} yardsticks
 */
function greatestThatMatters(setting, {width}) {
    const unit = siUnitOf(setting);
    if (unit === "rad") return setting.path.endsWith("_turn") ? Math.PI : TURN;
    return unit === "m" ? width : Infinity;
}

/** A share or an angle is spanned whole. Others go well past their value, and small values get most of the length. */
export class Range {
    /**
     * @param {Setting} setting
     * @param {number} value
     * @param {Yardsticks} yardsticks
     */
    constructor(setting, value, yardsticks) {
        const {min, type, above_min: aboveMin} = setting, useful = greatestThatMatters(setting, yardsticks);
        const max = Math.min(setting.max ?? Infinity, value > useful ? Infinity : useful);
        const isAngle = siUnitOf(setting) === "rad" && max <= TURN, isWhole = isAngle || (setting.max ?? 2) <= 1;
        const reach = isWhole ? max : Math.min(roundUp(3 * usualSize(setting, value, yardsticks)), max);
        this.low = Math.max(min ?? -Infinity, value < 0 ? -Math.max(reach, -value) : 0);
        this.high = reach;
        this.power = this.low < 0 ? 1 : !isWhole ? 2 : value - this.low < (this.high - this.low) / 16 ? 3 : 1;
        this.firstNotch = aboveMin && this.low === min ? NOTCHES / 100 : 0;
        this.whole = type === "integer";
    }

    /** @param {number} notch */
    valueAt(notch) {
        const value = this.low + (this.high - this.low) * (Math.max(notch, this.firstNotch) / NOTCHES) ** this.power;
        return clamp(this.whole ? Math.round(value) : Number(value.toPrecision(3)), this.low, this.high);
    }

    /** @param {number} value */
    notchOf(value) {
        return NOTCHES * clamp((value - this.low) / (this.high - this.low) || 0, 0, 1) ** (1 / this.power);
    }
}
