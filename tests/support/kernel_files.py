"""Small kernel files for the tests."""

from support import cases, write

SCALE = """
kernel void scale(float factor, global const float* x, global float* y) {
  const size_t i = get_global_id(0);
  BODY
}"""
RIGHT = "y[i] = factor * x[i];"
SCALE_ARGUMENTS = f"""
factor = 2
x = {{ values = {list(range(1, 65))} }}
y = {{ expect = {list(range(2, 130, 2))} }}
"""

# Each value of MODE is a program, which tests share by launching it in groups of 8.
WRONG, CRASHES, HANGS, MALFORMED, STRAYS, SLOW, FAST = range(7)
MODES = f"""
#if MODE == {WRONG}
  y[i] = 0;
#elif MODE == {CRASHES}
  ((global float*)(size_t)(8 * factor))[i] = 1;
#elif MODE == {HANGS}
  while (((volatile global const float*)x)[i] > 0) {{}}
#elif MODE == {MALFORMED}
  y[i] = missing;
#elif MODE == {STRAYS}
  {RIGHT} y[i + 64] = 0;
#else  // Each step needs the last, so that the order of the times is certain.
  float z = x[i];
  for (int k = 0; k < (MODE == {SLOW} ? 20000 : 200); ++k) z = sqrt(z);
  y[i] = factor * x[i] + (z > 9);
#endif"""


def kernel_file(code, arguments, top="global = [64]", tables="", name="k.toml"):
    """The kernel is the first in `code`."""
    kernel = code.split("void ")[1].split("(")[0]
    head = f'version = 1\nkernel = "{kernel}"\n{top}\n'
    return write(name, f"{head}code = '''{code}'''\n[arguments]{arguments}\n{tables}")


def scale_file(body=RIGHT, arguments=SCALE_ARGUMENTS, **options):
    return kernel_file(SCALE.replace("BODY", body), arguments, **options)


def modes_file(modes, top="global = 64\nlocal = 8", body=MODES, **options):
    return scale_file(body, top=top, tables=f"[parameters]\nMODE = {list(modes)}", **options)


def checked(path, *words, status="pass", **options):
    """The detail of a file's case, which must have that status."""
    [case] = cases(path, *words, code={"pass": 0, "skip": 3}.get(status, 1), **options).values()
    assert case["status"] == status, case
    return case.get("detail", "")
