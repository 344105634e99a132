// Output files under their many names, temporary folders, and the limits on what is parsed.

#include <clproof/error.hpp>
#include "core/base/child.hpp"
#include "core/base/file_identity.hpp"
#include "core/base/input_file.hpp"
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/formats/json.hpp"
#include "core/formats/toml_file.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <array>
#include <tuple>

namespace clproof {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Outputs : public testing::Test {
 protected:
  Outputs() { write_file(out, "longer than the new text"); }

  std::ptrdiff_t file_count() const {
    return std::distance(fs::directory_iterator(folder.path()), {});
  }

  TemporaryFolder folder;
  fs::path out = folder.path() / "out";
  fs::path other = folder.path() / "other";
};

TEST_F(Outputs, EveryNameOfStandardOutputIsKnown) {
  fs::create_symlink("/dev/stdout", other);
  for (const char* name : {"-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", other.c_str()}) {
    EXPECT_TRUE(is_stdout(name)) << name;
    EXPECT_TRUE(OutputFile(name).is_direct()) << name;
  }
  EXPECT_FALSE(is_stdout(out));
}

TEST_F(Outputs, LinksAreTheSameFileEvenBeforeItExists) {
  fs::create_hard_link(out, other);
  fs::create_symlink("new", folder.path() / "dangling");
  EXPECT_TRUE(is_same_file(out, other));
  EXPECT_TRUE(is_same_file(folder.path() / "new", folder.path() / "dangling"));
  EXPECT_FALSE(is_same_file(out, folder.path() / "dangling"));
  EXPECT_FALSE(is_same_file("/dev/null", "/dev/null"));
}

TEST_F(Outputs, AHardLinkStaysOneFileAndChangesOnlyOnCommit) {
  fs::create_hard_link(out, other);
  OutputFile(out).write("abandoned");
  EXPECT_EQ(read_file(other, 1), "longer than the new text");
  write_file(out, "new");
  EXPECT_TRUE(fs::equivalent(out, other));
  EXPECT_EQ(read_file(other, 1), "new");
  EXPECT_EQ(file_count(), 2);
}

TEST_F(Outputs, AnotherUsersFileKeepsItsOwnerAndMode) {
  if (chown(out.c_str(), 1234, 567) != 0) GTEST_SKIP() << "only root can make another user's file";
  chmod(out.c_str(), 0646);
  write_file(out, "new");
  struct stat status {};
  stat(out.c_str(), &status);
  EXPECT_EQ(std::tuple(status.st_uid, status.st_gid, status.st_mode & 0777),
            std::tuple(1234, 567, 0646));
  EXPECT_EQ(read_file(out, 1), "new");
}

TEST(TemporaryRoot, AKilledChildLeavesNoFolder) {
  std::array<char, 4096> root{};
  {
    const Child child(
        {"sh", "-c",
         R"(r=${CLPROOF_TEMPORARY_ROOT:?}; mkdir -p "$r/x"; printf %s "$r" >&3; read -r _ <&3)"});
    ASSERT_GT(read(child.socket(), root.data(), root.size() - 1), 0);
    EXPECT_TRUE(fs::exists(fs::path(root.data()) / "x"));
  }
  EXPECT_FALSE(fs::exists(root.data()));
}

TEST(ChildProcess, IsEndedOnlyOnce) {
  Child child({"sleep", "60"});
  EXPECT_EQ(child.end().signal, "SIGKILL");
  EXPECT_THROW(child.end(), std::logic_error);
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int time = 0; time < times; ++time) all += text;
  return all;
}

TEST(Nesting, JsonMayBe32Deep) {
  for (const auto& [open, close] : {std::pair("[", "]"), std::pair(R"({"\"]}":)", "}")}) {
    const std::string deepest = repeated(open, 32) + "1" + repeated(close, 32);
    EXPECT_EQ(json_text(parse_json(deepest)), deepest);
    for (const std::string& text : {open + deepest + close, repeated(open, 300'000)}) {
      EXPECT_THAT([&] { parse_json(text); },
                  ThrowsMessage<nlohmann::json::exception>(HasSubstr("more than 32 deep")));
    }
  }
  // Brackets in a string do not count.
  EXPECT_EQ(parse_json("[\"" + repeated("[", 99) + "\"]").at(0), repeated("[", 99));
}

TEST(Nesting, TomlValuesMayBe256Deep) {
  for (const char* open : {"[", "{a="}) {
    EXPECT_THAT([&] { parse_toml("a = " + repeated(open, 300'000)); },
                ThrowsMessage<InputError>(HasSubstr("256")));
  }
}

TEST(Nesting, ATomlKeyMayHave32Parts) {
  for (const char* part : {".a", " .\t1-_", R"(."a,\"=.")", R"(.'\')", R"(."")"}) {
    for (const auto& [before, after] :
         {std::pair("", " = 1"), std::pair("[", "]"), std::pair("t = {", " = 1}")}) {
      const auto with_parts = [&, start = before, end = after](int parts) {
        return "x = 1\n" + (start + ("k" + repeated(part, parts - 1))) + end;
      };
      EXPECT_EQ(parse_toml(with_parts(32)).size(), 2) << part;
      for (const int parts : {33, 100'000}) {
        EXPECT_THAT([&] { parse_toml(with_parts(parts)); },
                    ThrowsMessage<InputError>(HasSubstr("line 2 has a key of over 32 parts")));
      }
    }
  }
}

TEST(Nesting, OtherDotsInTomlDoNotCount) {
  const std::string text = "# " + repeated(".", 99) + "\nnumbers = [" + repeated("1.5,", 99) +
                           "]\ncode = '" + repeated("v.x + ", 99) + "'\n" +
                           repeated("[[a.b]]\n", 99);
  EXPECT_EQ(parse_toml(text).size(), 3);
}

}  // namespace
}  // namespace clproof
