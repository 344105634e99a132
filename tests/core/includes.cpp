#include "core/runtime/includes.hpp"
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"

#include <gmock/gmock.h>

namespace clproof {
namespace {

using testing::ElementsAre;

class Includes : public testing::Test {
 protected:
  Includes() {
    make_folder(folder.path() / "inc");
    write_file(folder.path() / "inc/a.h", "#include \"../b.h\"");
    write_file(folder.path() / "b.h", "#include \"inc/a.h\"\n#define LAST \"c.h\"");
    write_file(folder.path() / "inc/c.h", "");
    options.add("-I inc -DGIVEN=1", folder.path());
  }

  std::vector<std::string> names_in(const std::string& source) const {
    std::vector<std::string> names;
    for (const auto& path : headers_of(source, options).files) names.push_back(path.filename());
    return names;
  }

  TemporaryFolder folder;
  CompilerOptions options;
};

TEST_F(Includes, EveryWayToNameAHeaderIsSeen) {
  for (const char* source :
       {"#include <c.h>", " # include\t\"c.h\" // c", "#inc\\\nlude \\\r\n<c.h>", "%:include <c.h>",
        "#/**/include <c.h>", "#include_next <c.h>", "#if __has_include( <c.h> )",
        "#define C \"c.h\"\n#include C", "#if 0\n#include <c.h>\n#include <stdio.h>\n#endif"}) {
    EXPECT_THAT(names_in(source), ElementsAre("c.h")) << source;
    EXPECT_TRUE(headers_of(source, options).is_complete) << source;
  }
  EXPECT_THAT(names_in("#include <a.h>\n#include LAST"), ElementsAre("a.h", "b.h", "c.h"));
  EXPECT_FALSE(may_include_headers("int included; // We include \"c.h\"\n#ifdef __has_include"));
}

TEST_F(Includes, NamesThatOnlyAPreprocessorCouldTellAreAdmitted) {
  for (const char* source :
       {"#define S(x) #x\n#include S(c.h)", "#define A \"c.h\"\n#define B A\n#include B",
        "#define C <N.h>\n#include C", "#include GIVEN", "#include __FILE__",
        "#define /**/ C \"c.h\"\n#include C", "#include /**/ <c.h>"})
    EXPECT_FALSE(headers_of(source, options).is_complete) << source;
  options.add("-include c.h");
  EXPECT_FALSE(headers_of("", options).is_complete);
}

TEST_F(Includes, TheDigestChangesWhenAHeaderIsEditedOrAppears) {
  const auto digest = [&] { return headers_of("#include <a.h>\n#include <d.h>", options).digest; };
  const std::string first = digest();
  write_file(folder.path() / "inc/c.h", "// It is not included.");
  EXPECT_EQ(digest(), first);
  write_file(folder.path() / "inc/d.h", "");
  const std::string second = digest();
  EXPECT_NE(second, first);
  write_file(folder.path() / "b.h", "");
  EXPECT_NE(digest(), second);
}

TEST(CompilerOptions, QuotesKeepSpacesInFoldersAndDefinitions) {
  CompilerOptions options;
  options.add("-Ia\t-I \"b c\" -DX=\"1  2\"\n-I'd e' \"-If g\" -I /h -w", "/base");
  EXPECT_THAT(options.folders, ElementsAre("/base/a", "/base/b c", "/base/d e", "/base/f g", "/h"));
  EXPECT_EQ(options.others, "-DX=\"1  2\" -w ");
}

}  // namespace
}  // namespace clproof
