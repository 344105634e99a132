#pragma once

#include <string_view>

// The fixed parts of a reproducer's C program.

namespace clproof::c_fragments {

inline constexpr std::string_view common_code =
    R"(/* Shows an OpenCL fault. It exits 1, crashes or hangs while the fault is there.
 *   cc reproduce.c -lOpenCL -o reproduce && ./reproduce [PLATFORM [DEVICE]] */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) check(call, __LINE__)
void check(cl_int status, int line) {
  if (status == CL_SUCCESS) return;
  printf("line %d: OpenCL error %d\n", line, status);
  exit(1);
}

void build(cl_program program, cl_device_id device, const char *options) {
  static char log[65536];
  cl_int status = clBuildProgram(program, 1, &device, options, NULL, NULL);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
  if (status != CL_SUCCESS) puts(log);
  CHECK(status);
}

/* `size` bytes of `filler`, but for `part` at `offset`. */
void *bytes(size_t size, int filler, size_t offset, const void *part, size_t part_size) {
  char *all = memset(malloc(size), filler, size);
  if (part) memcpy(all + offset, part, part_size);
  return all;
}
)";

inline constexpr std::string_view loading_code = R"(
#include <unistd.h>

/* Goes to the folder of this source, as that was named to the compiler. The other files are there. */
void enter_folder(void) {
  char path[] = __FILE__, *slash = strrchr(path, '/');
  if (slash) slash[1] = 0;
  if ((!slash || chdir(path) == 0) && access("reproduce.c", F_OK) == 0) return;
  puts("cannot find " __FILE__ "; run this in the folder where it was compiled");
  exit(2);
}

void *load(const char *name, size_t size) {
  char *all = malloc(size);
  FILE *file = fopen(name, "rb");
  if (!file || fread(all, 1, size, file) != size) {
    printf("cannot read %s\n", name);
    exit(2);
  }
  fclose(file);
  return all;
}
)";

inline constexpr std::string_view comparing_code = R"(
/* Elements `first` to `last` may also have any bits from `low` to `high`. */
typedef struct { cl_ulong first, last, low, high; } leeway;

char *contents(cl_command_queue queue, cl_mem buffer, size_t size) {
  char *all = malloc(size);
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, all, 0, NULL, NULL));
  return all;
}

unsigned long long element(const char *all, size_t index, size_t size) {
  unsigned long long bits = 0;
  memcpy(&bits, all + index * size, size);
  return bits;
}

/* `low` and `high`, unless they are null, have the ends of a range for each element's bits. */
int count_wrong(const char *name, char *actual, size_t size, size_t count, long guard,
                const char *expected, const char *low, const char *high,
                const leeway *allowed, size_t leeways) {
  int wrong = 0;
  for (size_t a = 0; a < leeways; ++a) {
    for (size_t i = allowed[a].first; i <= allowed[a].last; ++i) {
      unsigned long long got = element(actual, i, size);
      if (allowed[a].low <= got && got <= allowed[a].high)
        memcpy(actual + i * size, expected + i * size, size);
    }
  }
  for (size_t i = 0; i < count; ++i) {
    unsigned long long right = element(expected, i, size), got = element(actual, i, size);
    if (low && element(low, i, size) <= got && got <= element(high, i, size)) continue;
    if (got != right && ++wrong <= 10)
      printf("%s[%ld]: expected %#llx, actual %#llx\n", name, (long)i - guard, right, got);
  }
  return wrong;
}
)";

inline constexpr std::string_view image_code = R"(
const size_t origin[3] = {0};

char *pixels(cl_command_queue queue, cl_mem image, const size_t *region, size_t size) {
  char *all = malloc(size);
  CHECK(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, all, 0, NULL, NULL));
  return all;
}
)";

inline constexpr std::string_view sorting_code = R"(
/* The records to sort. `sign` is the sign bit, if the values have one. */
struct { size_t size, length; unsigned long long sign; int are_floats; } records;

unsigned long long rank(const void *record, size_t index) {
  unsigned long long bits = element(record, index, records.size);
  if (records.are_floats && (bits & records.sign)) bits ^= records.sign - 1;
  return bits ^ records.sign;
}

int order(const void *a, const void *b) {
  for (size_t i = 0; i < records.length; ++i)
    if (rank(a, i) != rank(b, i)) return rank(a, i) < rank(b, i) ? -1 : 1;
  return 0;
}

char *sorted(char *all, size_t guard, size_t count, size_t size, size_t length,
             unsigned long long sign, int are_floats) {
  records.size = size, records.length = length, records.sign = sign, records.are_floats = are_floats;
  qsort(all + guard, count / length, size * length, order);
  return all;
}
)";

inline constexpr std::string_view printing_code = R"(
#include <unistd.h>
int (fileno)(FILE *);

FILE *captured;
int terminal;

void capture_output(void) {
  captured = tmpfile();
  terminal = dup(1);
  dup2(fileno(captured), 1);
}

int printed_wrongly(cl_command_queue queue, const char *expected) {
  static char actual[65536];
  cl_int status = clFinish(queue);
  fflush(stdout);
  dup2(terminal, 1);
  CHECK(status);
  rewind(captured);
  size_t size = fread(actual, 1, sizeof actual - 1, captured);
  if (size == strlen(expected) && strcmp(actual, expected) == 0) return 0;
  printf("expected:\n%s\nactual:\n%s\n", expected, actual);
  return 1;
}
)";

inline constexpr std::string_view page_code = R"(
/* A copy, which starts `guard` bytes before a page. It gives that page. */
char *on_page(const char *from, size_t size, size_t guard, size_t page) {
  char *start = (char *)malloc(size + page) + guard;
  start += page - (size_t)start % page;
  memcpy(start - guard, from, size);
  return start;
}
)";

inline constexpr std::string_view main_start = R"(
int main(int argc, char **argv) {{
  puts({heading});
  fflush(stdout);
  cl_platform_id platforms[64] = {{0}};
  cl_device_id devices[64] = {{0}};
  cl_int status;
  CHECK(clGetPlatformIDs(64, platforms, NULL));
  cl_platform_id platform = platforms[argc > 1 ? atoi(argv[1]) & 63 : {platform}];
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 64, devices, NULL));
  cl_device_id device = devices[argc > 2 ? atoi(argv[2]) & 63 : {device}];
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  CHECK(status);
  cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
  CHECK(status);
)";

inline constexpr std::string_view building_code = R"(  const char *options = {};
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  CHECK(status);
  build(program, device, options);
)";

inline constexpr std::string_view reloading_code = R"(  size_t size;
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  const unsigned char *binary = malloc(size);
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &status);
  CHECK(status);
  build(program, device, options);
)";

inline constexpr std::string_view main_end = R"(  CHECK(clFinish(queue));
  puts(wrong ? "The fault is there." : "No fault this time.");
  return wrong != 0;
}
)";

}  // namespace clproof::c_fragments
