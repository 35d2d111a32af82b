/* What the program sends. lab/view/describe_*.c and live_news.c write these shapes. Colours are 0xRRGGBB. */

/** @typedef {ArrayLike<number>} Vector */

/**
 * @typedef {object} Palette
 * @property {number} page
 * @property {number} field
 * @property {number} grid
 * @property {number} border
 * @property {number} text
 * @property {number} obstacle
 * @property {number} obstacle_edge
 * @property {number} robot
 * @property {number} wave
 * @property {number} walker_crowd
 * @property {number[]} series
 * @property {number[]} wheel
 */

/**
 * @typedef {object} Raster
 * @property {number} width
 * @property {number} height
 * @property {number[]} low
 * @property {number[]} cell
 * @property {Uint8Array} cells
 */

/**
 * @typedef {object} Obstacle
 * @property {"circle" | "box" | "wall"} shape
 * @property {boolean} upright
 * @property {number[]} at
 * @property {number[]} to
 * @property {number[]} size
 * @property {number} angle
 * @property {number} radius
 */

/** @typedef {"group" | "heading" | "led"} ColorBy */

/**
 * @typedef {object} ColorScale
 * @property {string} name of the number that it shows
 * @property {boolean} open whether its ends fit the values
 * @property {boolean} listed whether it has a colour for each whole value
 * @property {number[]} colors from the low end to the high
 * @property {number} missing the colour of a value that has none
 */

/** @typedef {{value: number, text: string, exceeded: boolean}} BarEnd */

/**
 * @typedef {object} Seen
 * @property {BarEnd} low
 * @property {BarEnd} high
 * @property {boolean} varied whether the values differ
 * @property {boolean} missing whether any has no colour
 */

/**
 * Levels go in as many steps from `low` to `high` as the scale has colours, and 255 is none.
 * @typedef {Seen & {levels: Uint8Array}} Shades
 */

/**
 * @typedef {object} Group
 * @property {string} name
 * @property {string} body
 * @property {number} color
 * @property {ColorBy} color_by
 * @property {string | null} glyph
 * @property {boolean} is_disc
 * @property {number} length in world units, or if `relative` as a share of the world's extent
 * @property {boolean} relative
 * @property {number} radius
 * @property {number[]} size the sides of objects that are boxes; otherwise 0
 * @property {number} sight
 * @property {boolean} on_lattice
 * @property {string[]} columns
 * @property {ColorScale | null} color_scale in place of `color_by`
 */

/**
 * @typedef {object} Figure
 * @property {string} name
 * @property {"target" | "formation"} kind
 * @property {number} color
 * @property {string | null} glyph
 * @property {number | null} length
 * @property {Uint32Array} edges pairs of points
 */

/**
 * @typedef {object} Scene
 * @property {string} title
 * @property {Palette} palette
 * @property {number} dimensions
 * @property {"open" | "wrap" | "walls"} edges
 * @property {number[]} center
 * @property {number[] | null} size
 * @property {Obstacle[]} obstacles
 * @property {Raster | null} blocked
 * @property {Raster | null} floor
 * @property {{outline: Obstacle, color: number}[]} zones whose colour is -1 if they have none
 * @property {{at: number[], intensity: number, color: number}[]} lights
 * @property {number} medium_levels
 * @property {{scale: ColorScale, shown: boolean}[]} fields
 * @property {Group[]} groups
 * @property {Figure[]} figures
 */

/**
 * @typedef {object} GroupFrame
 * @property {number} total in the world
 * @property {number} count sent
 * @property {Uint32Array | number} [id] ascending, or the first of an unbroken run; left out of crowds
 * @property {{low: number, unit: number, values: Float32Array | Uint16Array}[]} position per axis
 * @property {Int8Array} [direction] of length 127, or 0 at rest: all the x parts, then the y parts, then any z parts
 * @property {Int8Array} [tilt] of quadrotors, with 127 for half a turn: all the rolls, then all the pitches
 * @property {Uint32Array} [led]
 * @property {Shades} [shades]
 * @property {Float32Array[]} columns
 */

/**
 * @typedef {object} Frame
 * @property {"frame"} type
 * @property {number} step
 * @property {number} time
 * @property {number[][] | null} bounds the lowest and the highest corner of all that moves
 * @property {GroupFrame[]} groups
 * @property {Float32Array[]} figures x, y, z of each point
 * @property {({raster: Raster, span: Seen} | null)[]} fields whose cells are levels; null for one that is not sent
 * @property {Raster | null} medium
 * @property {Raster | null} floor in place of the scene's, if that is painted
 * @property {{number: number, at: number[], angle: number}[]} moved the obstacles that are not where they started
 * @property {Float32Array} lines from, to and colour: seven numbers each
 * @property {Float32Array} ties a formation's pins and links, as `lines` are
 * @property {{text: string, at: number[], color: number}[]} labels
 */

/**
 * @typedef {object} Setting
 * @property {string} path
 * @property {string} type
 * @property {string | null} value
 * @property {string} help
 * @property {string[] | null} choices
 * @property {number | null} min
 * @property {number | null} max
 * @property {boolean} above_min
 */

/**
 * @typedef {object} Status
 * @property {"status"} type
 * @property {boolean} playing
 * @property {number | null} speed steps a second; null for as fast as possible
 * @property {boolean} stop_at_end
 * @property {boolean} failed
 * @property {number} changes made by hand
 * @property {number} step
 * @property {string} digest empty while it plays
 * @property {number} culprit the id of the agent whose error stopped the run, or -1
 * @property {Mark[]} marks of changes by hand
 * @property {Record<string, string>} written the files' value of each setting that a hand has changed
 * @property {Mark[]} events of the scenario
 */

/** @typedef {{step: number, text: string}} Mark */

/**
 * @typedef {object} Live
 * @property {"live"} type
 * @property {Scene} scene
 * @property {string} purpose the comment at the top of the scenario
 * @property {string} seed
 * @property {number} planned_steps
 * @property {string[]} measures
 * @property {Record<string, string>} meanings of measures, by such names as "GROUP.speed"
 * @property {boolean} same_scenario as the run before, so that the camera can stay
 * @property {boolean} has_gallery
 */

/**
 * @typedef {object} Replay
 * @property {"replay"} type
 * @property {Scene} scene
 * @property {Float64Array} steps of the frames
 * @property {string[]} measures
 * @property {Record<string, string>} meanings of measures, by such names as "GROUP.speed"
 * @property {Float64Array} table rows of a step and the measures; infinite where one was not taken
 * @property {Mark[]} events of the scenario
 * @property {string | null} [purpose]
 * @property {Outcome | null} outcome of a run directory
 * @property {number} [scene_checksum] while it stays the same, a page can keep its place
 */

/**
 * @typedef {object} Outcome
 * @property {string | null} status as in summary.json; null until the run has ended
 * @property {string | null} error
 * @property {string[]} log its last lines
 */

/** @typedef {{name: string, description: string, agents: number}} Example */
/** @typedef {{type: "agent", id: number, state: string | null, log: string[]}} Card */
/** @typedef {{type: "preview", scene: Scene, frames: Frame[]}} Preview */

/**
 * @typedef {Live | Replay | Frame | Status | Preview | Card
 *     | {type: "gallery", examples: Example[]}
 *     | {type: "settings", settings: Setting[]}
 *     | {type: "measures", first_row: number, table: Float64Array}
 *     | {type: "log", lines: string[]}
 *     | {type: "notice", text: string, path?: string}
 *     | {type: "problem", text: string | null}
 *     | {type: "scenario", yaml: string}} Message
 */

/** @typedef {(command: {do: string} & Record<string, unknown>) => void} Send */

export {};
