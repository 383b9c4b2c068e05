#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "workspace.hpp"

using namespace warpbook::test;
using Catch::Matchers::ContainsSubstring;

namespace {

std::vector<std::string> lab_names() {
  std::vector<std::string> names;
  const Json listed = Json::parse(Workspace().warpbook({"list", "--json"}).printed);
  for (const Json& lab : listed["labs"]) names.push_back(lab["name"]);
  return names;
}

/// The folder that a test answer is in names its lab.
Outcome check_file(const fs::path& file) {
  return Workspace().reported({"check", file.parent_path().filename(), "--source", file});
}

}  // namespace

TEST_CASE("each solution passes", "[labs][slow]") {
  const std::string lab = GENERATE(from_range(lab_names()));
  const Outcome outcome = Workspace().reported({"check", lab, "--solution"});
  INFO(outcome.printed);
  CHECK(outcome.status == 0);
  CHECK(outcome.report["verdict"] == "pass");
  CHECK(outcome.report["findings"].empty());
  CHECK(outcome.report["diagnostics"].get<std::string>().empty());
}

TEST_CASE("each starter compiles, and fails for the reason that its lab is about", "[labs][slow]") {
  const std::map<std::string, std::string> other_reasons{{"matmul-tiled", "wrong-output"},
                                                         {"matmul-prefetch", "overlap"}};
  const std::string lab = GENERATE(from_range(lab_names()));
  const Outcome outcome = Workspace().reported({"check", lab});
  INFO(outcome.printed);
  CHECK(outcome.status == 1);
  REQUIRE(outcome.report["failures"].size() == 1);
  CHECK(outcome.report["failures"][0]["check"] == (other_reasons.contains(lab) ? other_reasons.at(lab) : "unwritten"));
  CHECK_FALSE(outcome.report["failures"][0]["hint"].get<std::string>().empty());
}

TEST_CASE("each wrong answer fails with its own explanation, at its line", "[labs][slow]") {
  const fs::path file = GENERATE(from_range(cuda_files(source_root() / "tests" / "mistakes")));
  const Outcome outcome = check_file(file);
  INFO(outcome.printed);
  CHECK(outcome.status == 1);
  CHECK(outcome.report["verdict"] == "fail");
  REQUIRE_FALSE(outcome.report["failures"].empty());
  CHECK(outcome.report["failures"][0]["check"] == marked_lines(file, "// expect: ").at(2));
  const auto faulty_lines = marked_lines(file, "// fault");
  const Json& findings = outcome.report["findings"];
  const auto is_marked = [&](const Json& finding) {
    return faulty_lines.contains(finding["line"]) || faulty_lines.contains(finding.value("other_line", 0));
  };
  if (!faulty_lines.empty()) CHECK(std::ranges::any_of(findings, is_marked));
}

TEST_CASE("each right answer that is written differently passes", "[labs][slow]") {
  const Outcome outcome = check_file(GENERATE(from_range(cuda_files(source_root() / "tests" / "answers"))));
  INFO(outcome.printed);
  CHECK(outcome.status == 0);
  CHECK(outcome.report["verdict"] == "pass");
}

TEST_CASE("a missed budget is told with the count and the budget", "[labs]") {
  // With k = 256 a naive kernel loads 2 k words for each output, and the budget is 1.25 k / 8.
  const auto [lab, answer, message] = GENERATE(table<std::string, std::string, std::string>({
      {"matmul-tiled", "matmul-naive/matmul_naive.cu", "counted 512, and the budget is at most 40"},
      {"matmul-prefetch", "matmul-tiled/matmul_tiled.cu", "counted 0, and the budget is at least 75"},
  }));
  const Outcome outcome = Workspace().warpbook({"check", lab, "--source", "solutions/06-matmul/" + answer});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.printed, ContainsSubstring(message));
}
