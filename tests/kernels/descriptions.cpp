// Reading, writing, finding and hashing kernel files.

#include "core/base/input_file.hpp"
#include "core/base/text.hpp"
#include "core/formats/json.hpp"
#include "core/formats/toml_file.hpp"
#include "kernels/kernel_folder.hpp"

#include <fmt/core.h>

#include <array>
#include <map>
#include <numeric>

namespace clproof::kernels {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view good_file = R"(version = 1
source = "scale.cl"
kernel = "scale"
global = ["64 / W"]
local = [8]
constraints = ["W < 4"]
[arguments]
factor = 2
x = { file = "x.npy" }
y = { size = 64, expect = "y.npy", ulps = 1 }
[parameters]
W = [1, 2]
)";

class KernelFiles : public KernelFolder {
 protected:
  KernelFiles() {
    write_file("scale.cl",
               R"(kernel void scale(float factor, global const float* x, global float* y) {
      y[get_global_id(0)] = factor * x[get_global_id(0)]; })");
    std::vector<float> x(64);
    std::iota(x.begin(), x.end(), 0.0F);
    save("x.npy", x);
    for (float& each : x) each *= 2;
    save("y.npy", x);
    write_file("k.toml", good_file);
  }

  static void replace_in(const std::string& file, const std::string& old,
                         const std::string& replacement) {
    std::string text = read_file(file, 1);
    write_file(file, text.replace(text.find(old), old.size(), replacement));
  }

  static std::string fingerprint(const fs::path& file, const KernelChoices& options = {}) {
    return case_of(chosen(file, options)).fingerprint;
  }
};

TEST_F(KernelFiles, EachMistakeIsNamedWithItsLineAndKey) {
  save("wide.npy", std::vector<double>(64));
  save("few.npy", std::vector<float>(63));
  save("words.npy", std::vector<float>(1));
  replace_in("words.npy", "<f4", "<U1");
  write_file("both.npz", "PK\3\4 and so on");
  write_file("cut.npy", read_file("x.npy", 1).substr(0, 300));
  std::string many_parameters = "[1]";
  for (int index = 0; index < 30; ++index) many_parameters += fmt::format("\nP{} = [1, 2]", index);
  std::string long_key = "[1]\n";
  for (int part = 0; part < 100'000; ++part) long_key += "a.";

  EXPECT_EQ(verdict_of("k.toml"), "pass: ");
  const std::vector<std::array<std::string, 3>> mistakes{
      {"version = 1", "version = 3", "line 1, version: the file is for a later clproof"},
      {"version = 1", "", "the key 'version' is missing"},
      {"local", "locals", "line 5, locals: there is no such key"},
      {"scale.cl", "gone.cl", "line 2, source: there is no file 'gone.cl'"},
      {"\"scale\"", "'scael'", "line 3, kernel: the source has no kernel 'scael'; it has scale"},
      {"\"scale\"", "scale", "line 3 is not TOML"},
      {"64 / W", "64 / V", "line 4, global: in '64 / V', 'V' is not a numeric parameter"},
      {"64 / W", "64 /", "line 4, global: in '64 /', there is a mistake"},
      {"64 / W", "64 // W", "floor(a / b)"},
      {"64 / W", "64 / 3", "line 4, global: '64 / 3' is 21.33"},
      {"W < 4", "W = 1", "line 6, constraints: in 'W = 1', write =="},
      {"W < 4", "W > 4", "line 6, constraints: no combination"},
      {"[8]", "[8, 1]", "line 5, local: it has 2 sizes, but global has 1"},
      {"[8]", "[7]", "line 5, local: a work-group of 7 does not divide the global size of 64"},
      {"[8]", "[1e6]", "a work-group of 1000000 is over the device's limit of"},
      {"factor = 2", "", "line 7, arguments: the argument factor (float) of the kernel scale"},
      {"factor = 2", "factr = 2", "line 8, arguments.factr: the kernel scale has no such"},
      {"factor = 2", "factor = 1e60", "takes float, which cannot hold the float 1e+60"},
      {"factor = 2", "factor = { values = [2] }", "takes float, not a buffer"},
      {"{ file = \"x.npy\" }", "3", "takes global const float*, not a number"},
      {"x.npy", "wide.npy", "takes global const float*, but 'wide.npy' holds double (float64)"},
      {"x.npy", "words.npy", "line 9, arguments.x.file: 'words.npy' holds the type '<U1'"},
      {"x.npy", "both.npz", "is an archive"},
      {"x.npy", "cut.npy", "it may be cut short"},
      {"x.npy", "scale.cl", "is not a .npy file"},
      {"file = \"x.npy\"", "size = 64", "which it cannot write"},
      {"file = \"x.npy\"", "random = { size = 64, low = 2 }", "low must not be above high"},
      {"file = \"x.npy\"", "random = { size = 1e13 }", "but a buffer on this device can have"},
      {"y.npy", "few.npy", "line 10, arguments.y.expect: it has 63 values, but the argument has"},
      {"ulps = 1", "ulps = -1", "line 10, arguments.y.ulps: it must be finite"},
      {"ulps = 1", "ulp = 1", "line 10, arguments.y.ulp: there is no such key"},
      {"[1, 2]", "[]", "line 12, parameters.W: it needs at least one value"},
      {"[1, 2]", "['1 -DX']", "cannot be a macro's value"},
      {"[1, 2]", "[1]\nconstraints = []", "move this key above"},
      {"[1, 2]", many_parameters, "over 20000000"},
      {"[1, 2]", long_key + "a = 1", "line 13 "},
      {"[1, 2]", std::string(100'000, '['), "line 12 is not TOML"},
      {"[8]", "[8]\noptions = '-no-such-option'", "line 6, options: the compiler refuses"},
  };
  for (const auto& [old, replacement, message] : mistakes) {
    write_file("k.toml", good_file);
    replace_in("k.toml", old, replacement);
    const std::string verdict = verdict_of("k.toml");
    EXPECT_THAT(verdict, testing::StartsWith("refused: 'k.toml'"));
    EXPECT_THAT(verdict, HasSubstr(message));
  }
}

TEST_F(KernelFiles, AFolderOfHeadersMayHaveASpace) {
  make_folder("my inc");
  for (const std::string options :
       {"'-I \"my inc\" -w'", "['-I', 'my inc', '-w']", "['-Imy inc', '-w']"}) {
    write_file("k.toml", "options = " + options + '\n' + std::string(good_file));
    const CompilerOptions found = read_kernel_file("k.toml").options;
    EXPECT_THAT(found.folders, ElementsAre(fs::absolute("my inc"))) << options;
    EXPECT_EQ(found.others, "-w ");
  }
}

TEST_F(KernelFiles, FoldersBehindLinksAreListedOnce) {
  for (const char* folder : {"suite", "elsewhere"}) make_folder(folder);
  const std::string text = "version = 1\ncode = ''\nkernel = 'k'\nglobal = 1";
  write_file("suite/near.toml", text);
  write_file("elsewhere/far.toml", text);
  fs::create_directory_symlink("../elsewhere", "suite/more");
  fs::create_directory_symlink("../suite", "elsewhere/back");
  fs::create_directory_symlink(".", "suite/again");
  std::vector<std::string> patterns{"suite", "half/*"};
  const auto is_named = [](const char* name) { return testing::Field(&ChosenKernel::name, name); };
  EXPECT_THAT(take_kernel_files(patterns, {}),
              ElementsAre(is_named("kernel/more/far"), is_named("kernel/near")));
  EXPECT_THAT(patterns, ElementsAre("half/*"));
}

// What is written is read back, and a worker must be told the same by both.
TEST_F(KernelFiles, WritingOneLosesNothing) {
  write_file("k.toml", R"(version = 1
    source = "scale.cl"
    kernel = "scale"
    options = "-w -DA='b c'"
    extensions = ["cl_khr_fp64"]
    global = ["64 / Z", 2]
    local = [8, 1]
    constraints = ["Z > A"]
    bytes = "8 * n"
    flops = 1e30
    [reference]
    kernel = "plain"
    global = 1
    [arguments]
    n = "Z + 1"
    large = "18446744073709551615"
    small = -9223372036854775807
    zero = -0.0
    lanes = [1, "n", 0.1]
    one = [5]
    rows = [[1, 2], [nan, -inf]]
    filled = { fill = 3, size = "n", expect = 6, relative = 1e-3, absolute = 0.5 }
    listed = { values = [3], expect = [6] }
    exact = { random = { size = 4, low = -1, high = 2 }, ulps = 0 }
    files = { file = "x.npy", expect = "y.npy", type = "float" }
    work = { size = 4, scratch = true }
    result = { fill = 1, size = 4, output = true }
    [parameters]
    Z = [1, 4]
    A = [2, 0.5, "007"]
    T = ["float4"])");
  const auto without_locations = [](const fs::path& file) {
    const ChosenKernel kernel = chosen(fs::absolute(file));
    nlohmann::json all = nlohmann::json::from_cbor(kernel.request.definition()).flatten();
    std::map<std::string, std::string> facts{{"extension", kernel.description().extensions.at(0)}};
    for (const auto& [path, value] : all.items()) {
      if (path.find("location/") == std::string::npos && !path.ends_with("/digest"))
        facts[path] =
            value.is_number_float() ? fmt::format("{}", value.get<double>()) : json_text(value);
    }
    return facts;
  };
  const auto original = without_locations("k.toml");
  EXPECT_EQ(original.at("/description/arguments/large/lanes/0/number"), "18446744073709551615");
  EXPECT_EQ(original.at("/macros/A"), "\"0.5\"");
  const KernelKeys keys{.table = parse_toml(read_file("k.toml", 1)),
                        .folder = fs::current_path(),
                        .parameter_order = {"Z", "A", "T"}};
  EXPECT_THAT(without_locations(write_kernel_file(keys, "saved")), testing::ContainerEq(original));
}

TEST_F(KernelFiles, HaveTheFingerprintsThatStoredJournalsHold) {
  std::map<std::string, std::string> stored;
  for (const std::string& line : split(read_file(data("stored/kernel-1/check.jsonl"), 1), "\n")) {
    const nlohmann::json result = parse_json(line);
    stored[result.value("name", "")] = result.value("fingerprint", "");
  }
  EXPECT_EQ(fingerprint(data("stored/kernel-1/scale.toml")), stored.at("kernel/scale"));
  EXPECT_EQ(fingerprint(data("kernels/macro-include/k.toml")), stored.at("kernel/k"));
  EXPECT_EQ(fingerprint(data("kernels/wide-range.toml")), stored.at("kernel/wide-range"));
}

TEST_F(KernelFiles, AFingerprintSeesAnEditInAnyHeader) {
  struct Row {
    std::string directives;
    std::string flags;
    bool is_reusable;
  };
  make_folder("inc");
  for (const Row& row : {Row{"#define HEADER \"inc/gain.h\"\n#include HEADER", "", true},
                         Row{"#include <gain.h>", "-I inc", true},
                         Row{"#define TEXT(x) #x\n#include TEXT(inc/gain.h)", "", false}}) {
    const KernelChoices options{.compiler_flags = row.flags};
    write_file("scale.cl", row.directives);
    write_file("inc/gain.h", "#define GAIN 2");
    const std::string first = fingerprint("k.toml", options);
    EXPECT_EQ(fingerprint("k.toml", options) == first, row.is_reusable) << row.directives;
    write_file("inc/gain.h", "#define GAIN 3");
    EXPECT_NE(fingerprint("k.toml", options), first) << row.directives;
  }
}

TEST_F(KernelFiles, AWorkerRefusesFilesThatHaveChangedSinceTheyWereHashed) {
  write_file("gain.h", "#define GAIN 2\n");
  replace_in("scale.cl", "kernel", "#include \"gain.h\"\nkernel");
  for (const char* file : {"scale.cl", "gain.h", "x.npy"}) {
    const CaseInfo before = case_of(chosen("k.toml"));
    write_file(file, read_file(file, 1) + '\n');
    EXPECT_NE(fingerprint("k.toml"), before.fingerprint) << file;
    EXPECT_THAT([&] { build_case(before.definition, context()).run(""); },
                ThrowsMessage<UnusableKernel>(HasSubstr("changed during the run")))
        << file;
  }
}

}  // namespace
}  // namespace clproof::kernels
