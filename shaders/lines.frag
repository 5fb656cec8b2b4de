// What is drawn over the picture at each pixel: materials, outlines, isotherms and melting fronts. It
// comes from the four samples around the pixel. The colour is premultiplied.

uniform vec2 magnification; // screen pixels per sample
uniform float line_width;
uniform bool outlines;
uniform bool materials;      // in place of the temperatures
uniform bool true_shapes;    // the picture's colours are made to end at the outlines
uniform float isotherm_step; // K; 0 for none
uniform vec3 background;

uniform sampler1D tints;     // for each material: its colour, and the hatching in alpha
uniform samplerBuffer cuts;  // an hp_cut_texel for each sample
uniform bool has_cuts;

in vec2 position;
out vec4 colour;

const vec4 ORANGE = vec4(1.0, 0.65, 0.24, 1.0);

// The four samples, in reading order, and where the pixel lies between them.
ivec2 corner;
vec2 weight;
vec4 temperatures, identities, others, own_shares, can_melt;

void read_samples() {
    corner = ivec2(floor(position - 0.5));
    weight = position - 0.5 - vec2(corner);
    Sample a = sample_at(corner), b = sample_at(corner + ivec2(1, 0));
    Sample c = sample_at(corner + ivec2(0, 1)), d = sample_at(corner + ivec2(1, 1));
    temperatures = vec4(a.temperature, b.temperature, c.temperature, d.temperature);
    others = identities = vec4(a.identity, b.identity, c.identity, d.identity);
    can_melt = vec4(a.can_melt, b.can_melt, c.can_melt, d.can_melt);
    own_shares = vec4(1.0);
    if (!has_cuts)
        return;
    mat4 cut = transpose(mat4(texelFetch(cuts, index_of(corner)),
                              texelFetch(cuts, index_of(corner + ivec2(1, 0))),
                              texelFetch(cuts, index_of(corner + ivec2(0, 1))),
                              texelFetch(cuts, index_of(corner + ivec2(1, 1)))));
    own_shares = cut[2];
    bvec4 is_cut = lessThan(own_shares, vec4(1.0));
    identities = mix(identities, cut[0], is_cut);
    others = mix(identities, cut[1], is_cut);
}

float between(vec4 corners) {
    vec2 rows = mix(corners.xz, corners.yw, weight.x);
    return mix(rows.x, rows.y, weight.y);
}

// The change for each screen pixel.
vec2 slope_of(vec4 corners) {
    vec2 rows = mix(corners.xz, corners.yw, weight.x);
    vec2 columns = mix(corners.xy, corners.zw, weight.y);
    return vec2(columns.y - columns.x, rows.y - rows.x) / magnification;
}

vec4 over(vec4 upper, vec4 lower) {
    return upper + (1.0 - upper.a) * lower;
}

bool is_on_paper() {
    return lightness(background) > 0.5;
}

// ---- Outlines ----
// Each thing has a share of each cell. Between the cells' centres, a pixel belongs to the thing
// with the largest share, and an outline runs where two draw level. So it follows the shape through
// a cut cell, and rounds off a staircase.

vec4 shares_of(float identity) {
    return vec4(equal(identities, vec4(identity))) * own_shares +
           vec4(equal(others, vec4(identity))) * (1.0 - own_shares);
}

// Each of these is a thing's identity, and its share here.
void consider(float identity, inout vec2 first, inout vec2 second) {
    vec2 entry = vec2(identity, between(shares_of(identity)));
    if (identity == first.x)
        return;
    second = entry.y > first.y ? first : entry.y > second.y ? entry : second;
    first = entry.y > first.y ? entry : first;
}

// The picture blends solid with cut-out. This is the temperature on one side of their outline.
float temperature_in(float identity) {
    vec4 alike = vec4(identity < 0.0 ? equal(identities, vec4(identity))
                                     : greaterThanEqual(identities, vec4(0.0)));
    if (identity >= 0.0) // the solid's temperature runs on into a held cut-out's, with no jump
        alike = max(alike, vec4(equal(ivec4(-identities) & 3, ivec4(HELD))));
    if (between(alike) > 1e-4)
        return between(alike * temperatures) / between(alike);
    // A cell with any solid has the solid's temperature, so the cut-out's is a cell further on.
    vec2 way = sign(slope_of(shares_of(identity)));
    return sample_at(ivec2(floor(position + way))).temperature;
}

// ---- Textures. They are fixed to the screen, as on a drawing. ----

float stripes(float across, float pitch) {
    return line_cover(abs(fract(across / pitch) - 0.5) * pitch, 0.8 * line_width);
}

// The bits of `ways` are as in hp_hatching.
float hatching(int ways) {
    vec2 at = gl_FragCoord.xy;
    vec4 across = vec4(0.7071 * (at.x - at.y), 0.7071 * (at.x + at.y), at.y, at.x);
    float pitch = round(6.0 * line_width);
    vec4 cover = vec4(stripes(across.x, pitch), stripes(across.y, pitch), stripes(across.z, pitch),
                      stripes(across.w, pitch)) * vec4(ivec4(ways) >> ivec4(0, 1, 2, 3) & 1);
    return max(max(cover.x, cover.y), max(cover.z, cover.w));
}

// In pixels, from the nearest point of a square lattice.
vec2 from_lattice(float pitch) {
    return abs(fract(gl_FragCoord.xy / pitch) - 0.5) * pitch;
}

float dots() {
    return line_cover(length(from_lattice(round(7.0 * line_width))), 1.4 * line_width);
}

float plus_signs() {
    vec2 from = from_lattice(round(8.0 * line_width));
    return line_cover(min(from.x, from.y), line_width) *
           line_cover(max(from.x, from.y), 4.0 * line_width);
}

// What goes over the picture where this thing is. `is_mixed` tells that the picture is no good.
vec4 paint(float identity, bool is_mixed) {
    vec3 heat = colour_of(is_mixed ? temperature_in(identity) : between(temperatures));
    vec4 ground = is_mixed ? vec4(heat, 1.0) : vec4(0.0);
    if (identity < 0.0) {
        int sort = int(-identity) & 3;
        if (sort == HOLE || sort == FLUX) // neither has a temperature to show
            return over(ORANGE * (sort == FLUX ? 0.8 * dots() : 0.0),
                        true_shapes || materials ? vec4(background, 1.0) : ground);
        // On paper, air in the colour of its temperature would be a black block.
        bool is_plain = materials || (sort == FLUID && is_on_paper());
        if (is_plain)
            ground = vec4(sort == FLUID ? mix(background, vec3(0.36, 0.77, 1.0), 0.18) : vec3(0.88),
                          1.0);
        // Fluids are dotted, since by their colour alone they look like cold solid.
        vec3 ink = ink_over(is_plain ? ground.rgb : heat);
        return over(vec4(ink, 1.0) * (sort == FLUID ? 0.26 * dots() : 0.0), ground);
    }
    vec4 tint = texelFetch(tints, int(identity) & 255, 0);
    float hatch = hatching(int(255.0 * tint.a + 0.5));
    float heater = identity >= 256.0 ? plus_signs() : 0.0;
    if (materials)
        return over(vec4(0.55, 0.05, 0.0, 1.0) * heater, vec4(tint.rgb * (1.0 - 0.2 * hatch), 1.0));
    // Textures give way as the plate warms, so that they do not spoil the picture.
    float strength = mix(1.0, 0.3, smoothstep(0.02, 0.3, lightness(heat)));
    ground = over(vec4(tint.rgb, 1.0) * 0.36 * strength * hatch, ground);
    return over(ORANGE * 0.7 * strength * heater, ground);
}

// ---- The melting front ----

// It lies where half has melted. The jump from solid to liquid is smoothed over 3 x 3 samples by
// quadratic B-splines, or on a fine grid the line would be wider than what tells where it is. Only
// cells that can melt count, or it would run along the wall of a container too.
vec4 front(bool is_wanted) {
    vec2 within = fract(position);
    mat3x2 weights = mat3x2(0.5 * (1.0 - within) * (1.0 - within), 0.5 + within * (1.0 - within),
                            0.5 * within * within);
    mat3x2 slopes = mat3x2(within - 1.0, 1.0 - 2.0 * within, within);
    vec3 liquid = vec3(1e-6, 0.0, 0.0), solid = liquid; // a share, and its slopes along x and y
    for (int i = 0; i < (is_wanted ? 9 : 0); i++) {
        int x = i % 3, y = i / 3;
        Sample near = sample_at(ivec2(floor(position)) + ivec2(x, y) - 1);
        vec3 part = near.can_melt * vec3(weights[x].x * weights[y].y, slopes[x].x * weights[y].y,
                                         weights[x].x * slopes[y].y);
        liquid += near.melted * part;
        solid += (1.0 - near.melted) * part;
    }
    // The logarithm of their ratio grows about evenly with the distance from the front, by up to 4
    // in a sample. It is steeper only at the rim of the smoothing, where one of them vanishes.
    float steepness = min(length(liquid.yz / liquid.x - solid.yz / solid.x), 4.0) / magnification.x;
    float away = (abs(log(liquid.x / solid.x)) + 1e-6) / max(steepness, 1e-9); // pixels
    return over(vec4(0.75, 0.96, 1.0, 1.0) * line_cover(away, 1.6 * line_width),
                vec4(0.0, 0.0, 0.0, 0.55) * line_cover(away, 3.2 * line_width));
}

// A software renderer goes through both sides of an `if`, but does leave a loop early. So the work
// that only an outline needs is in later rounds of these loops.
void main() {
    read_samples();
    bool all_solid = all(greaterThanEqual(identities, vec4(0.0)));
    bool is_uniform = identities == identities.xxxx && others == identities;

    vec2 first = vec2(0.5, -1.0), second = first; // no thing has that identity
    int i = 0;
    do
        consider(i < 4 ? identities[i & 3] : others[i & 3], first, second);
    while (++i < (is_uniform ? 1 : 8));
    float here = first.x;
    vec2 slope = slope_of(shares_of(first.x) - shares_of(second.x));
    float inside = is_uniform ? 1e9 : (first.y - second.y) / max(length(slope), 1e-9); // pixels

    bool is_mixed = true_shapes && !is_uniform &&
                    !(all_solid && all(greaterThanEqual(others, vec4(0.0))));
    float share = min(0.5 + inside, 1.0); // of the pixel, that is the first thing's
    colour = vec4(0.0);
    i = 0;
    do
        colour += (i == 0 ? share : 1.0 - share) * paint(i == 0 ? first.x : second.x, is_mixed);
    while (++i < (share < 1.0 ? 2 : 1));
    colour *= float(outlines || materials);

    float cover = outlines ? 0.5 * line_cover(inside, line_width) : 0.0;
    if (first.y + second.y < 0.999) // in a fine mixture, outlines would hide the plate
        cover *= smoothstep(2.0, 8.0, magnification.x);

    float heat = between(temperatures);
    if (isotherm_step > 0.0 && all_solid && here >= 0.0) {
        // On an even plate, the last bits of a float would draw lines of their own.
        vec4 rise = temperatures - temperatures.x;
        float is_real = step(1e-6 * abs(heat), length(rise));
        float steepness = is_real * length(slope_of(rise)) / isotherm_step;
        cover = max(cover, 0.75 * isotherm_cover(heat / isotherm_step, steepness, line_width));
    }
    vec3 ink = materials || (!all_solid && is_on_paper()) ? vec3(0.0) : ink_over(colour_of(heat));
    colour = over(vec4(ink, 1.0) * cover, colour);
    colour = over(front(here >= 0.0 && between(can_melt) >= 0.5), colour);
}
