/* Which agents are within sight of each other. Found here, not in the engine, so that replays have links too. */

/**
 * Pairs of indexes, or null if there are more than `limit` pairs. Pairs across a wrapped edge are left out.
 * @param {Float32Array} points x, y, z of each
 * @param {number} radius
 * @param {number} limit
 */
export function findPairs(points, radius, limit) {
    /** @type {Map<number, number[]>} */
    const cells = new Map();
    /** @type {number[]} */
    const pairs = [];
    const keyOf = (/** @type {number} */ x, /** @type {number} */ y) => (x & 0x7fff) << 15 | y & 0x7fff;
    for (let i = 0; 3 * i < points.length; i++) {
        const x = points[3 * i], y = points[3 * i + 1], z = points[3 * i + 2];
        const column = Math.floor(x / radius), row = Math.floor(y / radius);
        for (let near = 0; near < 9; near++) {
            for (const j of cells.get(keyOf(column + near % 3 - 1, row + Math.floor(near / 3) - 1)) ?? []) {
                const dx = points[3 * j] - x, dy = points[3 * j + 1] - y, dz = points[3 * j + 2] - z;
                if (dx * dx + dy * dy + dz * dz <= radius * radius) pairs.push(j, i);
            }
        }
        if (pairs.length > 2 * limit) return null;
        const key = keyOf(column, row), cell = cells.get(key);
        if (cell) cell.push(i);
        else cells.set(key, [i]);
    }
    return pairs;
}
