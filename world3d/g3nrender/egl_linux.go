//go:build g3n

package g3nrender

/*
#cgo LDFLAGS: -lEGL -lGL
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

// Extensions are reached through pointers, which Go cannot call.
static EGLint listDevices(EGLDeviceEXT *devices, EGLint most) {
	PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
	EGLint count = 0;
	return query && query(most, devices, &count) ? count : 0;
}

static const char *deviceExtensions(EGLDeviceEXT device) {
	PFNEGLQUERYDEVICESTRINGEXTPROC query = (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
	return query ? query(device, EGL_EXTENSIONS) : NULL;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"unsafe"
)

// headless is an OpenGL context that needs no display.
type headless struct {
	display C.EGLDisplay
	config  C.EGLConfig
	context C.EGLContext
}

// pbuffer is a picture in memory for a headless context to draw on.
type pbuffer = C.EGLSurface

// openHeadless makes a context current on this thread: on the first GPU that works, or else
// on a software driver.
func openHeadless() (*headless, error) {
	var devices [32]C.EGLDeviceEXT
	var gpus, software []C.EGLDeviceEXT
	for _, device := range devices[:C.listDevices(&devices[0], C.EGLint(len(devices)))] {
		if strings.Contains(C.GoString(C.deviceExtensions(device)), "EGL_MESA_device_software") {
			software = append(software, device)
		} else {
			gpus = append(gpus, device)
		}
	}
	for _, device := range append(gpus, software...) {
		h := &headless{display: C.eglGetPlatformDisplay(C.EGL_PLATFORM_DEVICE_EXT, unsafe.Pointer(device), nil)}
		if h.start() {
			return h, nil
		}
		C.eglTerminate(h.display)
	}
	return nil, errors.New("no EGL driver offers OpenGL 3.3: install your GPU's, or Mesa's " +
		"(apt install libegl-mesa0 libgl1-mesa-dri), or use --renderer cpu")
}

func (h *headless) start() bool {
	surface := []C.EGLint{
		C.EGL_SURFACE_TYPE, C.EGL_PBUFFER_BIT, C.EGL_RENDERABLE_TYPE, C.EGL_OPENGL_BIT, C.EGL_DEPTH_SIZE, 24,
		C.EGL_RED_SIZE, 8, C.EGL_GREEN_SIZE, 8, C.EGL_BLUE_SIZE, 8, C.EGL_ALPHA_SIZE, 8, C.EGL_NONE,
	}
	version := []C.EGLint{C.EGL_CONTEXT_MAJOR_VERSION, 3, C.EGL_CONTEXT_MINOR_VERSION, 3, C.EGL_NONE}
	var configs [256]C.EGLConfig
	var count C.EGLint
	if C.eglInitialize(h.display, nil, nil) == C.EGL_FALSE || C.eglBindAPI(C.EGL_OPENGL_API) == C.EGL_FALSE ||
		C.eglChooseConfig(h.display, &surface[0], &configs[0], C.EGLint(len(configs)), &count) == C.EGL_FALSE {
		return false
	}
	// Deeper colour is listed first, and would round the bytes that the shader writes.
	for _, h.config = range configs[:count] {
		var bits C.EGLint
		if C.eglGetConfigAttrib(h.display, h.config, C.EGL_BUFFER_SIZE, &bits); bits == 32 {
			h.context = C.eglCreateContext(h.display, h.config, nil, &version[0])
			return h.context != nil && h.use(nil) == nil
		}
	}
	return false
}

func (h *headless) allocate(size image.Point) (pbuffer, error) {
	var most [2]C.GLint
	C.glGetIntegerv(C.GL_MAX_VIEWPORT_DIMS, &most[0])
	if size.X > int(most[0]) || size.Y > int(most[1]) {
		return nil, fmt.Errorf("width and height may be at most %dx%d on this OpenGL driver, not %dx%d", most[0], most[1], size.X, size.Y)
	}
	attributes := []C.EGLint{C.EGL_WIDTH, C.EGLint(size.X), C.EGL_HEIGHT, C.EGLint(size.Y), C.EGL_NONE}
	buffer := C.eglCreatePbufferSurface(h.display, h.config, &attributes[0])
	if buffer == nil {
		return nil, fmt.Errorf("the OpenGL driver has no room for a frame of %dx%d (EGL error %#x)", size.X, size.Y, C.eglGetError())
	}
	return buffer, nil
}

func (h *headless) use(buffer pbuffer) error {
	if C.eglMakeCurrent(h.display, buffer, buffer, h.context) == C.EGL_FALSE {
		return fmt.Errorf("the OpenGL context is lost (EGL error %#x)", C.eglGetError())
	}
	return nil
}

func (h *headless) free(buffer pbuffer) {
	_ = h.use(nil) // a lost context holds on to nothing either
	C.eglDestroySurface(h.display, buffer)
}

// failure reports whether anything has gone wrong in OpenGL since it was last asked.
func (*headless) failure() error {
	if code := C.glGetError(); code != C.GL_NO_ERROR {
		return fmt.Errorf("OpenGL failed to draw the frame (error %#x)", code)
	}
	return nil
}
