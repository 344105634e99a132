"""A program that knows nothing of clproof. Its first argument names the function to run."""

import contextlib
import os
import shutil
import subprocess
import sys
import threading
import warnings
from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.cltypes

warnings.simplefilter("ignore")
context = cl.Context(cl.get_platforms()[int(os.environ.get("PLATFORM", "0"))].get_devices()[:1])
queue = cl.CommandQueue(context)

# Most scenarios share this, because each new source costs several builds.
GATHER = """kernel void gather(int add, global const int* x, global const int* at, global int* y) {
  const int i = get_global_id(0);
  y[i] = x[at[i]] + add;
  }"""
N = 16


def buffer(values, flags=0):
    return cl.Buffer(context, flags | cl.mem_flags.COPY_HOST_PTR, hostbuf=np.asarray(values))


def read(memory, dtype="i4", on=queue):
    values = np.empty(memory.size // np.dtype(dtype).itemsize, dtype)
    cl.enqueue_copy(on, values, memory)
    return values


def build(source, options=""):
    return cl.Program(context, source).build(options, cache_dir=False)


def gather(program, add=1, last=N - 1, on=queue, wait_for=None):
    """It reads past the end if `last` is N or more."""
    x, at = np.arange(N, dtype="i4"), np.array([*range(N - 1), last], "i4")
    y = cl.Buffer(context, 0, 4 * N)
    kernel = cl.Kernel(program, "gather")
    kernel(on, (N,), (8,), np.int32(add), buffer(x), buffer(at), y, wait_for=wait_for)
    return y


def once(add="1", last=str(N - 1)):
    print(read(gather(build(GATHER), int(add), int(last)))[:2], sys.stdin.read())
    sys.exit(7)


def lingering():
    read(gather(build(GATHER), last=N))
    print("launched", flush=True)
    threading.Event().wait()


def hundreds():
    program = build(GATHER)
    for launch in range(1, 301):
        gather(program, last=N if launch == 217 else launch % N)
    queue.finish()


def threads_and_a_child():
    program = build(GATHER)

    def work(add):
        own = cl.CommandQueue(context)
        for last in range(10):
            assert read(gather(program, add, last, own), on=own)[-1] == last + add

    workers = [threading.Thread(target=work, args=(add,)) for add in range(4)]
    for each in workers:
        each.start()
    subprocess.run([sys.executable, __file__, "once"], stdin=subprocess.DEVNULL)
    for each in workers:
        each.join()


def own_cache():
    cache = Path("kernels.bin")
    if not cache.exists():
        cache.write_bytes(build(GATHER).binaries[0])
    read(gather(cl.Program(context, context.devices, [cache.read_bytes()]).build(), last=N))


def linked():
    header = ("step.h", cl.Program(context, "#ifndef STEP\n#define STEP 2\n#endif"))
    first = "#define STEP 1\n"
    first += "int far(global int* y, int i);\nkernel void k(global int* y) { y[0] = far(y, AT); }"
    second = '#include "step.h"\nint far(global int* y, int i) {\n  return y[STEP * i + AT];\n}'
    parts = [
        cl.Program(context, first).compile("-DAT=3"),
        cl.Program(context, second).compile("-DAT=1", headers=[header]),
    ]
    cl.link_program(context, parts).k(queue, (1,), (1,), buffer(np.zeros(7, "i4"))).wait()


def passing_headers():
    Path("headers").mkdir()
    Path("headers/gather.h").write_text(GATHER)
    program = build('#include "gather.h"', "-I headers")
    shutil.rmtree("headers")
    read(gather(program, last=N))


def gather_shared(program):
    shared = [cl.SVM(cl.fsvm_empty(context, N, np.int32)) for _ in range(3)]
    for each in shared:
        each.mem[:] = 0
    program.gather(queue, (N,), (8,), np.int32(1), *shared).wait()


def partly_shared():
    read(gather(build(GATHER)))
    gather_shared(build(GATHER))


def beyond_capture():
    program = build(GATHER)
    gather_shared(program)
    gate = cl.UserEvent(context)
    y = gather(program, wait_for=[gate])
    gate.set_status(cl.command_execution_status.COMPLETE)
    print(read(y)[1])


def large_input():
    """The launches differ only in one value of a read-only buffer."""
    program = build(GATHER)
    x = buffer(np.arange(1 << 19, dtype="i4"), cl.mem_flags.READ_ONLY)
    at, y = buffer(np.arange(N, dtype="i4")), cl.Buffer(context, 0, 4 * N)
    for value in range(4):
        cl.enqueue_copy(queue, x, np.array([value], "i4"))
        for add in (1, 2):
            program.gather(queue, (N,), (8,), np.int32(add), x, at, y)
    queue.finish()


def every_argument():
    source = """typedef struct { char tag; float gain; } Settings;
    kernel void every(read_only image2d_t in, sampler_t near, write_only image2d_t out,
                      Settings settings, int3 shift, global const int* unused, local int* tile,
                      global float* a, global const float* again, global uchar* part) {
      const int2 at = (int2)(get_global_id(0), get_global_id(1));
      const int i = 8 * at.y + at.x;
      const float4 pixel = read_imagef(in, near, at + shift.xz);
      write_imagef(out, at, pixel * settings.gain);
      tile[get_local_id(0)] = unused == 0;
      a[i] = again[i] + tile[get_local_id(0)];
      ((global float*)part)[i] = pixel.y;
    }"""
    form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.UNORM_INT8)
    pixels = np.arange(8 * 4 * 4, dtype="u1")
    given = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    images = [
        cl.create_image(context, given, form, (8, 4), hostbuf=pixels),
        cl.create_image(context, cl.mem_flags.WRITE_ONLY, form, (8, 4)),
    ]
    near = cl.Sampler(context, False, cl.addressing_mode.CLAMP_TO_EDGE, cl.filter_mode.NEAREST)
    settings = np.array((1, 2.0), np.dtype("i1,f4", align=True))[()]
    whole = buffer(np.arange(2048, dtype="f4"))
    values = [settings, cl.cltypes.make_int3(1, 0, -1), None, cl.LocalMemory(16)]
    arguments = [images[0], near, images[1], *values, whole, whole, whole.get_sub_region(4096, 128)]
    build(source).every(queue, (4, 3), (4, 1), *arguments, global_offset=(2, 1)).wait()


def inexact():
    source = """kernel void inexact(global float* x, global int* next, global int* order) {
      const int i = get_global_id(0);
      order[atomic_inc(next)] = i;
      x[i] = native_sin(x[i] * x[i] - 1.0f) + native_exp(x[i]);
    }"""
    x, counts = np.linspace(0, 9, 4096, dtype="f4"), np.zeros(4096, "i4")
    program = build(source, "-cl-fast-relaxed-math")
    program.inexact(queue, x.shape, (8,), buffer(x), buffer(counts[:1]), buffer(counts)).wait()


def padded():
    source = """typedef struct { char tag; int value; } Item;
    kernel void padded(global Item* items, global float3* points) {
      const int i = get_global_id(0);
      const Item own = {i, 2 * i};
      items[i] = own;
      points[i] = points[i] * points[i] + 0.1f;
    }"""
    points = buffer(np.linspace(0, 1, 32, dtype="f4"))
    build(source).padded(queue, (8,), (8,), buffer(np.full(64, 9, "u1")), points).wait()


def repeated():
    source = "kernel void wave(global float* y) { y[get_global_id(0)] = native_sin(1.0f); }"
    kernel, y = build(source).wave, buffer(np.zeros(8, "f4"))
    for _ in range(50):
        kernel(queue, (8,), (8,), y)
    queue.finish()


def ignored_errors():
    program = build(GATHER)
    read(gather(program))
    with contextlib.suppress(cl.Error):
        program.gather(queue, (N,), (7,), np.int32(1), None, None, None)
    with contextlib.suppress(cl.Error):
        build("#error on purpose")


def buried():
    source = """int twice(int v) { return 2 * v; }
    kernel void buried(global int* y, global int* z) {
      const int i = get_global_id(0);
      z[i] = twice(i);
      y[i] = 1000 + i;
    }"""
    y, z = (buffer(np.zeros(8, "i4")) for _ in range(2))
    build(source).buried(queue, (8,), (8,), y, z).wait()


def untaken_return():
    source = """kernel void k(uint few, uint size, global int* y) {
      local int mark[8];
      uint l = get_local_id(0);
      mark[l] = 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (l < few) {
        if (l >= size) return;
        if (y[l] == 0) mark[l] = 1;
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      y[l] = mark[l];
    }"""
    y = buffer(np.zeros(8, "i4"))
    build(source).k(queue, (8,), (8,), np.uint32(3), np.uint32(8), y).wait()


def algorithm(name):
    """PyOpenCL's own kernels."""
    from pyopencl import array

    x = array.to_device(queue, np.arange(20000, dtype="i4"))
    print(getattr(array, name)(x).get().ravel()[-1])


globals()[sys.argv[1]](*sys.argv[2:])
