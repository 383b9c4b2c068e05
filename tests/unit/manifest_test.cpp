#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fstream>

#include "course/input_error.hpp"
#include "course/lab.hpp"
#include "harness/random.hpp"
#include "runtime/scratch_folder.hpp"

using namespace warpbook;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr std::string_view kManifest = R"(version = 1
title = "A lab"
minutes = 5
starter = "a.cu"
steps = ["run"]
[[case]]
name = "small"
sizes = { n = 3, m = 2 }
builds = ["optimised"]
[[budget]]
name = "loads"
what = "loads"
cases = ["small"]
value = "global_loads / n"
at_most = 2.5
)";

course::Lab read(const std::string& text) {
  const runtime::ScratchFolder folder;
  std::ofstream(folder / "lab.toml", std::ios::binary) << text;
  return course::read_lab(folder.path());
}

double value_of(const std::string& text) {
  return course::Formula(text).evaluate([](const std::string& name) { return static_cast<double>(name.size()); });
}

/// A random formula with every operation in parentheses, and its value.
std::pair<std::string, double> random_formula(harness::Random& random, int depth) {
  const std::uint64_t choice = random.next() % 5;
  if (depth == 0 || choice == 4) {
    const std::uint64_t number = 1 + random.next() % 9;
    return {random.next() % 2 == 0 ? std::to_string(number) : std::string(number, 'x'), static_cast<double>(number)};
  }
  const auto [left, a] = random_formula(random, depth - 1);
  const auto [right, b] = random_formula(random, depth - 1);
  return {"(" + left + " " + "+-*/"[choice] + right + ")", std::array{a + b, a - b, a * b, a / b}[choice]};
}

}  // namespace

TEST_CASE("a manifest reads the same with Windows line ends and a byte-order mark", "[manifests]") {
  std::string windows = "\xef\xbb\xbf";
  for (const char c : kManifest) windows += c == '\n' ? "\r\n" : std::string(1, c);
  const course::Lab lab = read(GENERATE_REF(std::string(kManifest), windows));
  CHECK(lab.title == "A lab");
  CHECK(lab.cases.at(0).sizes == harness::Sizes{{"n", 3}, {"m", 2}});
  CHECK(lab.budgets.at(0).at_most.value_or(course::Formula("0")).evaluate({}) == 2.5);
}

TEST_CASE("a mistake in a manifest is named with its line", "[manifests]") {
  const auto [sound, broken, problem] = GENERATE(table<std::string, std::string, std::string>({
      {"version = 1", "version = 2", "lab.toml:1: `version` is newer"},
      {"at_most", "at_mots", "lab.toml:15: `at_mots` is not one of"},
      {"minutes = 5", "minutes = \"5\"", "lab.toml:3: `minutes` must be a whole number"},
      {"\"a.cu\"", "\"../a.cu\"", "lab.toml:4: `starter` must be the name"},
      {"n = 3", "n = -3", "lab.toml:8: `n` must be a whole number from 0"},
      {"[\"small\"]", "[\"large\"]", "lab.toml:13: `cases` names `large`"},
      {"[\"optimised\"]", "[\"debug\"]", "no such case runs on this budget's build"},
      {"/ n", "/ (n", "lab.toml:14: `value` cannot be read"},
      {"\"A lab\"", "\"A lab", "lab.toml:2: "},
  }));
  std::string text(kManifest);
  text.replace(text.find(sound), sound.size(), broken);
  CHECK_THROWS_WITH(read(text), ContainsSubstring(problem));
}

TEST_CASE("formulas follow the usual precedence, from the left", "[manifests]") {
  CHECK(value_of("2 + 3 * 4") == 14);
  CHECK(value_of("24 / 4 / 2") == 3);
  CHECK(value_of("10 - 4 - 3") == 3);
  CHECK(value_of("1.25 * (frame.flops + 5)") == 20);
}

TEST_CASE("any formula has the value of its tree", "[manifests]") {
  harness::Random random(4);
  for (int round = 0; round < 500; ++round) {
    const auto [text, value] = random_formula(random, 4);
    CAPTURE(text);
    if (value == value) REQUIRE(value_of(text) == value);
  }
}

TEST_CASE("what is no formula is refused", "[manifests]") {
  const std::string text = GENERATE(as<std::string>{}, "", "1 +", "2 3", "(1", "1)", "a ^ 2", "1,5",
                                    std::string(40, '(') + "1" + std::string(40, ')'));
  CHECK_THROWS_AS(course::Formula(text), course::InputError);
}
