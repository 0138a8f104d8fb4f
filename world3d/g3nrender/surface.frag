uniform sampler2D MatTexture;
uniform vec3 Surface;
#define ALPHA Surface.x // the segmentation class, or a glaze's opacity
#define NEAR_PLANE Surface.y
#define DEPTH_PASS (Surface.z > 0.0)

in vec2 texcoord;

out vec4 pixel;

// mipLevel follows the CPU renderer's rules, where OpenGL's own would blur the ground.
float mipLevel() {
    vec2 texel = texcoord * vec2(textureSize(MatTexture, 0));
    vec2 across = dFdx(texel), down = dFdy(texel);
#ifdef GROUND
    return floor(0.5 * log2(abs(determinant(mat2(across, down))) + 1e-6));
#else
    return ceil(log2(max(abs(across.x), abs(down.y)) + 1e-6));
#endif
}

void main() {
    float depth = 1.0 / gl_FragCoord.w;
    vec4 texel = textureLod(MatTexture, texcoord, mipLevel());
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
