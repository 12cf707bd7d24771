// Tiles, planks, bricks and wallpaper, laid out in the world's space so that boxes need no texture coordinates.
shader_type spatial;

uniform vec3 colour : source_color = vec3(0.6);
uniform vec3 other_colour : source_color = vec3(0.5);
uniform vec2 tile_m = vec2(1.0);
uniform float stagger = 0.0;
uniform float chequer = 0.0;
uniform float joint_m = 0.01;
uniform float roughness = 0.9;

varying vec2 place;

void vertex() {
	vec3 at = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	vec3 facing = abs((MODEL_MATRIX * vec4(NORMAL, 0.0)).xyz);
	place = facing.y > 0.7 ? at.xz : facing.x > 0.7 ? at.zy : at.xy;
}

void fragment() {
	vec2 tiles = place / tile_m;
	tiles.x += floor(tiles.y) * stagger;
	vec2 tile = floor(tiles);
	float shade = fract(sin(dot(tile, vec2(12.9898, 78.233))) * 437.585);
	vec2 from_edge = (0.5 - abs(fract(tiles) - 0.5)) * tile_m;
	float blur = length(fwidth(place));
	float joint = 1.0 - smoothstep(joint_m - blur, joint_m + blur, min(from_edge.x, from_edge.y));
	ALBEDO = mix(colour, other_colour, mix(shade, mod(tile.x + tile.y, 2.0), chequer)) * (1.0 - 0.45 * joint * sign(joint_m));
	ROUGHNESS = roughness;
}
