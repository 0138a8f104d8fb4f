// The locations are fixed because all variants of the program read one vertex array.
layout(location = 0) in vec3 VertexPosition;
layout(location = 1) in vec2 VertexTexcoord;

uniform mat4 MVP;

out vec2 texcoord;

void main() {
    texcoord = VertexTexcoord;
    gl_Position = MVP * vec4(VertexPosition, 1.0);
}
