/* Every shader reads its items from a float texture by gl_VertexID. Unlike instancing, that is quick on software
 * renderers too. Colours come packed in one float, and leave multiplied by their alpha. */

export const ITEM_ROW = 2048; // texels

export const VERTEX_HEAD = `
uniform highp sampler2D items;
uniform vec4 rows[3];
uniform vec2 halfView;
uniform float scale, pixel, opacity;
uniform float trueColor; // 1 where a colour stands for a number, and so must not be dimmed
const vec2 CORNERS[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
const vec4 NOWHERE = vec4(2, 2, 2, 1);
vec4 item(int i) { return texelFetch(items, ivec2(i % ${ITEM_ROW}, i / ${ITEM_ROW}), 0); }
vec3 rgb(float color) { int c = int(color); return vec3(c >> 16, c >> 8 & 255, c & 255) / 255.; }
vec3 view(vec4 p) { return vec3(dot(rows[0], p), dot(rows[1], p), dot(rows[2], p)); }
vec4 clip(vec3 v, vec2 pixels) { return vec4(v.xy + pixels / halfView * v.z, v.z - .1, v.z); }
float haze(float w) { return clamp(3. - 2. * w, .25 + .75 * trueColor, 1.); }
`;

/* An item is a position and a length, then a direction and a colour. `place` is in lengths, with x ahead. */
const SPRITE_VERTEX = `
uniform float leastPixels;
out vec2 place;
flat out vec4 tint;
flat out float pixels, isStill;
void main() {
    vec4 a = item(gl_VertexID / 6 * 2), b = item(gl_VertexID / 6 * 2 + 1);
    vec3 v = view(vec4(a.xyz, 1)), d = view(vec4(b.xyz, 0));
    vec2 ahead = (d.xy - v.xy / v.z * d.z) * halfView / scale;
    float shown = length(ahead), size = max(a.w * scale / v.z, leastPixels);
    ahead = shown > 1e-4 ? ahead / shown : vec2(1, 0);
    pixels = size / pixel;
    isStill = float(b.xyz == vec3(0));
    vec2 corner = CORNERS[gl_VertexID % 6], left = vec2(-ahead.y, ahead.x);
#if defined DART
    place = corner * (vec2(.5, .3) + 1. / pixels) + vec2(.1, 0);
    ahead *= clamp(shown + isStill, .5, 1.);
#elif defined GLYPH
    place = corner * .625;
    left *= ahead.x < 0. ? -1. : 1.;
#elif defined SLOT
    vec2 up = view(vec4(0, 0, 1, 0)).xy * halfView / scale;
    place = corner * (.5 + 1. / pixels);
    left *= sqrt(max(1. - dot(up, up), .16)); // it lies level
#else
    place = corner * (.5 + 1. / pixels);
#endif
    tint = vec4(rgb(b.w), opacity * haze(v.z));
    gl_Position = v.z > .05 ? clip(v, (place.x * ahead + place.y * left) * size) : NOWHERE;
}`;

/**
 * @param {string} name
 * @param {string} body sets `alpha`, and may change `color`
 */
const sprite = (name, body) => ({
    vertex: `#define ${name}\n${SPRITE_VERTEX}`,
    fragment: `
uniform sampler2D picture;
uniform vec3 shell;
uniform float trueColor;
in vec2 place;
flat in vec4 tint;
flat in float pixels, isStill;
float inside(float edge) { return clamp(.5 - edge * pixels, 0., 1.); }
float ring(float r, float width) { return inside(abs(r - .5 + width / 2.) - width / 2.); }
void main() {
    vec3 color = tint.rgb;
    float r = length(place), alpha;
    ${body}
    result = vec4(color, 1) * alpha * tint.a;
}`,
    corners: 6,
});

const PLAIN_FRAGMENT = "flat in vec4 tint; void main() { result = vec4(tint.rgb, 1) * tint.a; }";

export const RAMP_STOPS = 33;

/* A level rectangle, from the corner in its first item to that in its second. */
const SHEET = `
out vec2 place;
void main() {
    place = CORNERS[gl_VertexID] * .5 + .5;
    gl_Position = clip(view(vec4(mix(item(0).xy, item(1).xy, place), item(0).z, 1)), vec2(0));
}`;

/** @type {Record<string, {vertex: string, fragment: string, corners: number}>} */
export const SHADERS = {
    dart: sprite("DART", `
        vec2 p = vec2(place.x, abs(place.y));
        alpha = inside(max(dot(p - vec2(.6, 0), vec2(.287, .958)), dot(p + vec2(.2, 0), vec2(-.832, -.555))));
        if (isStill > 0.) alpha = inside(r - .26);
        else color *= max(.91 + .09 * clamp(place.y * pixels, -1., 1.), trueColor);`),
    robot: sprite("ROBOT", `
        float tick = inside(length(vec2(place.x - clamp(place.x, .05, .4), place.y)) - .06);
        color = mix(mix(shell, color, clamp(7. / pixels, .25 + .75 * trueColor, 1.)), color, ring(r, .13));
        color = mix(color, vec3(1), tick * clamp(pixels / 14., 0., .9));
        alpha = inside(r - .5);`),
    glyph: sprite("GLYPH", `
        vec4 ink = texture(picture, .5 - place * .8);
        color = ink.rgb / max(ink.a, 1e-3);
        alpha = ink.a;`),
    walker: sprite("WALKER", "alpha = inside(length(max(abs(place) - .3, 0.)) - .2 + min(.05, pixels * .004));"),
    target: sprite("TARGET", "alpha = max(max(ring(r, .1), inside(r - .15)), .14 * inside(r - .5));"),
    ring: sprite("RING", "alpha = max(ring(r, 1.5 / pixels), .06 * inside(r - .5));"),
    slot: sprite("SLOT", "alpha = max(ring(r, 2. / pixels), .06 * inside(r - .5));"),
    dot: sprite("DOT", "alpha = inside(r - .5);"),
    glow: sprite("GLOW", "alpha = pow(max(1. - 2. * r, 0.), 2.5);"),
    ball: sprite("BALL", "color *= .55 + 1.8 * r * r; alpha = inside(r - .5) * (.45 + 1.8 * r * r);"),

    /* An item is a position and a length, then a roll, a pitch, a heading and a colour. It is drawn in the plane of its
     * rotors, which seen edge on is kept from vanishing. */
    quadrotor: {
        vertex: `
uniform float leastPixels;
out vec2 place;
flat out vec4 tint;
flat out float pixels;
vec2 seen(vec3 v, vec3 way) { vec3 d = view(vec4(way, 0)); return (d.xy - v.xy / v.z * d.z) * halfView / scale; }
void main() {
    vec4 a = item(gl_VertexID / 6 * 2), b = item(gl_VertexID / 6 * 2 + 1);
    vec3 v = view(vec4(a.xyz, 1)), s = sin(b.xyz), c = cos(b.xyz);
    vec2 ahead = seen(v, vec3(c.z * c.y, s.z * c.y, -s.y));
    vec2 left = seen(v, vec3(c.z * s.y * s.x - s.z * c.x, s.z * s.y * s.x + c.z * c.x, c.y * s.x));
    float area = ahead.x * left.y - ahead.y * left.x, lack = max(.12 - abs(area), 0.) * (area < 0. ? -1. : 1.);
    mat2 deck = mat2(ahead + lack * vec2(left.y, -left.x), left + lack * vec2(-ahead.y, ahead.x));
    float size = max(a.w * scale / v.z, leastPixels);
    pixels = size / pixel;
    place = CORNERS[gl_VertexID % 6] * .6;
    tint = vec4(rgb(b.w), opacity * haze(v.z));
    gl_Position = v.z > .05 ? clip(v, deck * place * size) : NOWHERE;
}`,
        fragment: `
in vec2 place;
flat in vec4 tint;
flat in float pixels;
float line(float away, float width) {
    return clamp(width + .5 - abs(away) / max(length(vec2(dFdx(away), dFdy(away))), 1e-6), 0., 1.);
}
void main() {
    float width = max(.022 * pixels, .5);
    vec2 size = abs(place), hub = size.x > size.y ? vec2(.32, 0) : vec2(0, .32);
    float r = distance(size, hub), arms = max(line(place.x, width), line(place.y, width));
    float disc = step(r, .18) * (place.x > size.y ? .6 : .22), body = step(length(place), .09);
    float alpha = max(max(line(r - .18, width), arms * step(max(size.x, size.y), .32)), max(disc, body));
    result = vec4(tint.rgb, 1) * alpha * tint.a;
}`,
        corners: 6,
    },

    /* Sprites too small to have a shape. */
    speck: {
        vertex: `
flat out vec4 tint;
void main() {
    vec4 a = item(gl_VertexID * 2);
    vec3 v = view(vec4(a.xyz, 1));
    float size = a.w * scale / v.z / pixel;
    gl_PointSize = clamp(round(size * .7), 1., 4.);
    tint = vec4(rgb(item(gl_VertexID * 2 + 1).w), opacity * haze(v.z) * max(clamp(size, .6, .9), trueColor));
    gl_Position = clip(v, vec2(0));
}`,
        fragment: PLAIN_FRAGMENT,
        corners: 1,
    },

    /* An item is an end and its strength, then the other end and a colour. With `life` the strength is a birth. */
    stroke: {
        vertex: `
uniform float width, now, life, dash;
out vec3 place;
flat out vec4 tint;
flat out vec2 style;
void main() {
    vec4 a = item(gl_VertexID / 6 * 2), b = item(gl_VertexID / 6 * 2 + 1);
    vec3 from = view(vec4(a.xyz, 1)), to = view(vec4(b.xyz, 1));
    bool seen = max(from.z, to.z) > .06;
    if (from.z < .06) from = mix(from, to, (.06 - from.z) / (to.z - from.z));
    if (to.z < .06) to = mix(to, from, (.06 - to.z) / (from.z - to.z));
    vec2 along = (to.xy / to.z - from.xy / from.z) * halfView, corner = CORNERS[gl_VertexID % 6];
    float strength = life > 0. ? clamp(1. - (now - a.w) / life, 0., 1.) : a.w;
    float reach = (width + pixel) / 2., span = length(along);
    vec3 v = corner.x < 0. ? from : to;
    place = vec3(max(corner.x, 0.) * span, corner.y * reach / pixel, 1) * v.z;
    style = vec2(reach / pixel, dash);
    tint = vec4(rgb(b.w), opacity * (life > 0. ? strength * strength : strength) * haze((from.z + to.z) / 2.));
    gl_Position = seen && span > 0. ? clip(v, vec2(-along.y, along.x) / span * corner.y * reach) : NOWHERE;
}`,
        fragment: `
in vec3 place;
flat in vec4 tint;
flat in vec2 style;
void main() {
    vec2 p = place.xy / place.z;
    float alpha = clamp(style.x - abs(p.y), 0., 1.) * (style.y > 0. ? step(mod(p.x, 2. * style.y), style.y) : 1.);
    result = vec4(tint.rgb, 1) * tint.a * alpha;
}`,
        corners: 6,
    },

    /* An item is two corners of triangles, each a position and a colour. */
    fill: {
        vertex: `
flat out vec4 tint;
void main() {
    vec4 a = item(gl_VertexID);
    tint = vec4(rgb(a.w), opacity);
    gl_Position = clip(view(vec4(a.xyz, 1)), vec2(0));
}`,
        fragment: PLAIN_FRAGMENT,
        corners: 2,
    },

    /* One item: the lowest corner, then the highest. Values below `range` are clear. */
    raster: {
        vertex: SHEET,
        fragment: `
uniform sampler2D picture;
uniform vec2 range;
uniform vec4 lowest, highest;
in vec2 place;
void main() {
    float value = round(texture(picture, place).r * 255.);
    float share = range.y > range.x ? min((value - range.x) / (range.y - range.x), 1.) : 1.;
    vec4 color = mix(lowest, highest, share);
    result = vec4(color.rgb, 1) * color.a * step(range.x, value);
}`,
        corners: 6,
    },

    /* The medium's cells, as light: it is added to the floor and has no edge, so that it is never taken for a wall. */
    waves: {
        vertex: SHEET,
        fragment: `
uniform sampler2D picture;
uniform float levels;
uniform vec3 front, tail;
in vec2 place;
vec3 light(ivec2 cell) {
    float share = texelFetch(picture, clamp(cell, ivec2(0), textureSize(picture, 0) - 1), 0).r * 255. / levels;
    return share > .999 ? front : tail * share;
}
void main() {
    vec2 at = place * vec2(textureSize(picture, 0)) - .5, part = fract(at);
    ivec2 cell = ivec2(floor(at));
    vec3 sum = mix(mix(light(cell), light(cell + ivec2(1, 0)), part.x),
        mix(light(cell + ivec2(0, 1)), light(cell + 1), part.x), part.y);
    result = vec4(sum * (.25 + .6 * sum.r * sum.r), 0);
}`,
        corners: 6,
    },

    /* A raster of levels on a colour bar, of which the lowest let the floor show. 255 is none. */
    field: {
        vertex: SHEET,
        fragment: `
uniform sampler2D picture;
uniform float first, gain;
uniform vec3 ramp[${RAMP_STOPS}];
in vec2 place;
void main() {
    float sent = round(texture(picture, place).r * 255.), level = clamp(first + gain * sent, 0., 254.);
    float along = min(level / 254., .9999) * ${RAMP_STOPS - 1}.;
    vec3 color = mix(ramp[int(along)], ramp[int(along) + 1], fract(along));
    result = vec4(color, 1) * min(level / 32., 1.) * step(sent, 254.);
}`,
        corners: 6,
    },
};
