uniform sampler2D MatTexture;
uniform vec3 Surface;
#define ALPHA Surface.x // the segmentation class, or a glaze's opacity
#define NEAR_PLANE Surface.y
#define DEPTH_PASS (Surface.z > 0.0)

in vec2 texcoord;

out vec4 pixel;

void main() {
    float depth = 1.0 / gl_FragCoord.w;
    // The bias rounds the mip level up, to at most one texel a pixel.
    vec4 texel = texture(MatTexture, texcoord, 0.5);
#ifdef PROP
    if (texel.a < 0.5 || depth < NEAR_PLANE) {
        discard;
    }
    texel.rgb /= texel.a; // holes are black, and darken the mip levels
#endif
    if (DEPTH_PASS) {
        pixel = vec4((uvec4(floatBitsToUint(depth)) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
    } else {
        pixel = vec4(texel.rgb, ALPHA);
    }
}
