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


def kernel_file(code, arguments, top="global = [64]", tables="", name="k.toml"):
    """The kernel is the first in `code`."""
    kernel = code.split("void ")[1].split("(")[0]
    head = f'version = 1\nkernel = "{kernel}"\n{top}\n'
    return write(name, f"{head}code = '''{code}'''\n[arguments]{arguments}\n{tables}")


def scale_file(body=RIGHT, arguments=SCALE_ARGUMENTS, **options):
    return kernel_file(SCALE.replace("BODY", body), arguments, **options)


def checked(path, *words, status="pass", **options):
    """The detail of a file's case, which must have that status."""
    [case] = cases(path, *words, code={"pass": 0, "skip": 3}.get(status, 1), **options).values()
    assert case["status"] == status, case
    return case.get("detail", "")
