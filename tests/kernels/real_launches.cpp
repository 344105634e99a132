// Kernel files with images, shared buffers, padding and several launches.

#include <clproof/kernel_test.hpp>
#include "core/base/input_file.hpp"
#include "kernels/kernel_folder.hpp"

namespace clproof::kernels {
namespace {

struct Change {
  const char* from;
  const char* to;
  const char* status;
  const char* texts;
};

// Each is one change to a file that has every key, so all share its program.
constexpr auto launch_changes = std::to_array<Change>({
    {"", "", "pass", ""},
    {"offset = [1, 0]", "offset = [1]", "refused", "it has 1 size, but global has 2"},
    {"clamp-to-edge", "clamp", "fail", "rows["},
    {"clamp-to-edge", "wrap", "refused", "must be one of|clamp-to-edge"},
    {"R/FLOAT", "R/REAL", "refused", "channel order and type"},
    {"image = [2, 2]", "image = [4]", "refused", "an image of 2 sizes"},
    {"image = [2, 2]", "image = [2, 3]", "refused", "it has 4 values, but the argument has 6"},
    {"{ null = true }", "[0]", "fail", "bytes["},
    {"pitch = 4", "pitch = 5", "fail", "rows["},
    {"pitch = 4", "pitch = 1", "refused", "cannot be rows of 2 with a pitch of 1"},
    {"[4, 4, 8, 8]", "[4, 4, 8, 9]", "fail", "bytes[3]"},
    {"type = \"float\", expect = [4, 4, 8, 8]",
     "expect = [9, 9, 128, 64, 9, 9, 128, 64, 9, 9, 0, 65, 9, 9, 0, 65], padding = [1, 1, 0, 0]",
     "pass", ""},
    {"type = \"float\", expect = [4, 4, 8, 8]",
     "expect = [9, 9, 128, 64, 9, 9, 128, 64, 9, 9, 0, 65, 9, 9, 0, 65], padding = [1, 0, 0, 0]",
     "fail", "bytes["},
    {"8, 8]", "8, 8], padding = [0, 1]", "refused", "only for bytes"},
    {"start = 256", "start = 1", "refused", "starts at byte 4|needs a multiple"},
    {"start = 256", "start = 1024", "refused", "does not lie within numbers"},
    {"buffer = \"numbers\"", "buffer = \"from\"", "refused", "not an entry with a buffer"},
    {"unordered = true, ", "", "fail", "list["},
    {"unordered = true", "unordered = 2", "fail", "list["},
    {"unordered = true", "unordered = 3", "refused", "whole records"},
    {"[21, 11,", "[11, 11,", "fail", "list["},
    {"add = 20", "add = 21", "fail", "list["},
    {"{ add = 10 }", "{}", "refused", "add"},
    {"{ add = 10 }", "{ add = 10, more = 1 }", "refused", "more"},
    {"\"append\"", "\"missing\"", "refused", "missing"},
});

using RealLaunches = KernelFolder;

TEST_F(RealLaunches, EachKeyIsObeyedOrRefused) {
  const std::filesystem::path stored = data("stored/kernel-2");
  copy(stored / "launches.cl", ".");
  for (const auto& [from, to, status, texts] : launch_changes) {
    std::string text = read_file(stored / "launches.toml", 1);
    write_file("k.toml", text.replace(text.find(from), std::string_view(from).size(), to));
    EXPECT_THAT(verdict_of("k.toml"), is_verdict(status, texts)) << from << " -> " << to;
  }
}

TEST_F(RealLaunches, AProgramDescribesASequence) {
  KernelTest test(read_file(data("stored/kernel-2/launches.cl"), 1), "append", {4}, {4});
  test.argument("add", 1).input("from", std::vector{1, 2, 3, 4}).input("count", std::vector{0});
  test.expect("count", std::vector{8}).expect("list", std::vector{2, 3, 4, 5, 11, 12, 13, 14});
  test.set("arguments.list.unordered", 1).then("append", {4}, {4}, {{"add", 10}});
  EXPECT_THAT(verdict_of(test.save("saved")), is_verdict("pass"));
  test.then("append", {4}, {4}, {{"add", 10}});
  EXPECT_THAT(verdict_of(test.save("saved")), is_verdict("fail"));
}

}  // namespace
}  // namespace clproof::kernels
