//go:build g3n

package g3nrender

import (
	_ "embed"
	"image"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/renderer"
	"github.com/g3n/engine/texture"

	"github.com/mashgym/mashgym/world3d/scene"
)

var (
	//go:embed surface.vert
	vertexShader string
	//go:embed surface.frag
	fragmentShader string
)

const (
	program = "surface"
	// Walls are never clipped, so OpenGL's near plane is well inside scene.NearPlane.
	near, far = 0.02, 2000
)

// painter hands meshes to g3n. It belongs to the thread on which its OpenGL context is current.
type painter struct {
	gl       *gls.GLS
	renderer *renderer.Renderer
	node     *graphic.Mesh
	surfaces map[look]*surface
	// Attributes have a buffer each, because g3n passes an offset into one as a bad Go pointer.
	positions, texcoords *gls.VBO
	// depth makes each pixel the bytes of its distance, in place of its colour and class.
	depth bool
}

func newPainter(gl *gls.GLS) *painter {
	gl.SetCheckErrors(false) // g3n's check ends the process
	gl.Disable(gls.DITHER)
	p := &painter{gl: gl, renderer: renderer.NewRenderer(gl), surfaces: map[look]*surface{}}
	p.renderer.SetObjectSorting(false)
	p.renderer.AddShader("surface.vert", vertexShader)
	p.renderer.AddShader("surface.frag", fragmentShader)
	p.renderer.AddProgram(program, "surface.vert", "surface.frag")

	p.positions, p.texcoords = gls.NewVBO(nil).AddAttrib(gls.VertexPosition), gls.NewVBO(nil).AddAttrib(gls.VertexTexcoord)
	shape := geometry.NewGeometry()
	for _, buffer := range []*gls.VBO{p.positions, p.texcoords} {
		buffer.SetUsage(gls.STREAM_DRAW)
		shape.AddVBO(buffer)
	}
	p.node = graphic.NewMesh(shape, nil)
	p.node.SetCullable(false)
	return p
}

// paint draws a mesh into a rectangle of the current surface, measured from its bottom left.
func (p *painter) paint(m *mesh, eye *camera.Camera, area image.Rectangle) error {
	p.positions.SetBuffer(m.positions)
	p.texcoords.SetBuffer(m.texcoords)
	p.node.ClearMaterials()
	for _, r := range m.runs {
		p.node.AddMaterial(p.surface(r.look), r.start, r.count)
	}
	eye.SetAspect(float32(area.Dx()) / float32(area.Dy()))
	p.gl.Viewport(int32(area.Min.X), int32(area.Min.Y), int32(area.Dx()), int32(area.Dy()))
	p.gl.Clear(gls.DEPTH_BUFFER_BIT)
	return p.renderer.Render(p.node, eye)
}

func newCamera() *camera.Camera {
	return camera.NewPerspective(1, near, far, scene.FieldOfView, camera.Vertical)
}

// aim puts a g3n camera, which looks north until it is turned, where the scene's is.
func aim(eye *camera.Camera, c scene.Camera) {
	eye.SetPosition(float32(c.Pos[0]), scene.EyeHeight, float32(c.Pos[1]))
	eye.SetRotation(0, float32(c.Heading.Turn(-90).Radians()), 0)
}

// surface is the g3n material of a look.
type surface struct {
	*material.Material
	painter *painter
	alpha   float32
	uniform gls.Uniform
}

func (p *painter) surface(l look) *surface {
	if s := p.surfaces[l]; s != nil {
		return s
	}
	s := &surface{Material: material.NewMaterial(), painter: p, alpha: float32(l.class) / 255}
	s.uniform.Init("Surface")
	s.SetShader(program)
	s.SetUseLights(material.UseLightNone)
	s.SetBlending(material.BlendNone)
	s.SetTransparent(true) // g3n keeps the order of transparent materials, and reverses the rest
	s.AddTexture(bake(l))
	switch l.layer {
	case glaze:
		s.alpha = 0.3
		s.SetBlending(material.BlendNormal)
		fallthrough
	case ground:
		s.ShaderDefines.Set("GROUND", "")
		s.SetDepthTest(false)
		s.SetSide(material.SideDouble)
	case prop:
		s.ShaderDefines.Set("PROP", "")
	}
	p.surfaces[l] = s
	return s
}

// RenderSetup is called by g3n before it draws with the material.
func (s *surface) RenderSetup(gl *gls.GLS) {
	s.Material.RenderSetup(gl)
	var depth float32
	if s.painter.depth {
		depth = 1
	}
	gl.Uniform3f(s.uniform.Location(gl), s.alpha, scene.NearPlane, depth)
}

// bake lights a look's texels as the scene defines, so OpenGL has no lighting to do.
func bake(l look) *texture.Texture2D {
	width, height, texels := 1, 1, []scene.Texel{l.colour}
	if l.texture != nil {
		width, height, texels = l.texture.Width, l.texture.Height, l.texture.Texels()
	}
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for i, texel := range texels {
		if texel != scene.Clear || l.texture == nil {
			c := l.light.Colour(l.facing.Lit(texel))
			copy(picture.Pix[picture.PixOffset(i/height, i%height):], []byte{c[0], c[1], c[2], 255})
		}
	}
	t := texture.NewTexture2DFromRGBA(picture)
	t.SetMagFilter(gls.NEAREST)
	t.SetMinFilter(gls.NEAREST_MIPMAP_NEAREST)
	if l.layer != prop {
		t.SetWrapS(gls.REPEAT)
		t.SetWrapT(gls.REPEAT)
	}
	return t
}
