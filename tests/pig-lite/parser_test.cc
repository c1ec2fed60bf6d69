#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "pig-lite/parser/limits.h"
#include "pig-lite/parser/macros.h"

namespace sengi::pig {
namespace {

Result<std::vector<syntax::Statement>> Parse(const std::string& text) {
  Parameters parameters;
  Macros macros([](const std::string&) { return Error{Errc::kNotFound}; });
  BOOST_OUTCOME_TRY(const auto source, parameters.Substitute(std::make_shared<const Source>(Source{"s.pig", text})));
  BOOST_OUTCOME_TRY(std::vector<ParsedStatement> parsed, ParseScript(source));
  std::vector<syntax::Statement> all;
  for (ParsedStatement& statement : parsed) {
    BOOST_OUTCOME_TRY(const auto expanded, macros.Expand(std::move(statement), parameters));
    all.insert(all.end(), expanded.begin(), expanded.end());
  }
  return all;
}

std::string ErrorOf(const std::string& text) {
  const auto parsed = Parse(text);
  return parsed ? "no error" : parsed.error().detail;
}

std::string LoadedPath(const std::string& text) {
  const auto parsed = Parse(text);
  if (!parsed) return parsed.error().detail;
  return std::get<syntax::Load>(std::get<syntax::Operation>(parsed.value().back()).body).path.text;
}

std::string Repeat(std::string_view text, size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

TEST(Parser, AnErrorShowsThePlaceAndTheFix) {
  EXPECT_EQ(ErrorOf("a = LOAD 'é';\nb = FILTER a WHERE x > 1;"),
            "s.pig:2:14: error: expected `BY`, found `WHERE`\n"
            "    2 | b = FILTER a WHERE x > 1;\n"
            "      |              ^~~~~\n"
            "  hint: write FILTER relation BY condition");
}

TEST(Parser, CommonSlipsGetTheirOwnHint) {
  const std::pair<std::string, std::string> cases[] = {
      {"a = LOAD 'x'\nDUMP a;", "s.pig:1:13: error: expected `;`"},
      {"a = LAOD 'x';", "did you mean `LOAD`?"},
      {"a = LOAD \"x\";", "single quotes"},
      {"a = LOAD 'x' AS (s:string);", "`chararray`"},
      {"input = LOAD 'x';", "reserved word"},
      {"b = FILTER a BY x = 1;", "write `==`"},
      {"b = FILTER a BY x MATCHES '\\d';", "write `\\\\d`"},
      {"b = FOREACH a GENERATE x – y;", "for a minus"},
      {"b = FOREACH a GENERATE 3000000000;", "`3000000000L`"},
      {"b = GROUP a BY x, y;", "BY (a, b)"},
      {"b = GROUP a BY x PARTITION BY my.Class;", "pig -apache"},
      {"dmp a;", "did you mean `dump`?"},
      {"a = LOAD '$in';", "-p in=VALUE"},
      {"DEFINE m() RETURNS r {\n$r = LOD 'x'; };\na = m();", "in the macro called at s.pig:3:5"},
      {"DEFINE m() RETURNS r { $r = m(); }; a = m();", "calls itself"},
  };
  for (const auto& [text, expected] : cases)
    EXPECT_NE(ErrorOf(text).find(expected), std::string::npos) << ErrorOf(text);
}

TEST(Parser, TextFromAWebPageMeansWhatItShows) {
  EXPECT_EQ(LoadedPath("\uFEFF–it’s a comment\r\na =\u00A0LOAD ‘x’ USING PigStorage(‘,’);"), "x");
  EXPECT_EQ(LoadedPath("a = LOAD ‘it’s’;"), "it’s");
  EXPECT_EQ(LoadedPath("a = LOAD '‘x’ – y';"), "‘x’ – y");
}

TEST(Parser, ParametersAreReplacedOutsideComments) {
  EXPECT_EQ(LoadedPath("%default A 1\n%default A 2\n%declare B '${A}x'\nrmf $B/*\na = /* $C */ LOAD '$B\\$D$0';"),
            "1x$D$0");
}

TEST(Parser, NestingAndExpansionAreBounded) {
  const size_t deep = 100'000;
  for (const std::string& expression : {Repeat("(", deep), Repeat("- ", deep), "x" + Repeat("+x", deep),
                                        "x" + Repeat(".y", deep), "x AS y:" + Repeat("[", deep)}) {
    EXPECT_NE(ErrorOf("b = FOREACH a GENERATE " + expression + ";").find("levels deep"), std::string::npos);
  }
  EXPECT_EQ(ErrorOf("b = FILTER a BY x == 0" + Repeat(" OR x == 1", 2 * kMaxNesting) + ";"), "no error");
  EXPECT_NE(ErrorOf("b = FOREACH a GENERATE " + Repeat("CASE ", 60) + "x" +
                    Repeat(" WHEN 1 THEN 1 WHEN 2 THEN 2 END", 60) + ";")
                .find("CASE repeats"),
            std::string::npos);
  EXPECT_NE(ErrorOf("%declare A xx\n" + Repeat("%declare A '$A$A'\n", 60)).find("bytes"), std::string::npos);
  std::string macros = "DEFINE m0() RETURNS void { " + Repeat(" ", 4000) + "};";
  for (int i = 1; i < 40; ++i) macros += fmt::format("DEFINE m{0}() RETURNS void {{ m{1}(); m{1}(); }};", i, i - 1);
  EXPECT_NE(ErrorOf(macros + "m39();").find("at most"), std::string::npos);
}

RC_GTEST_PROP(Parser, AnySequenceOfTokensParsesOrGetsAPlacedError, ()) {
  const auto token =
      rc::gen::element<std::string>("a", "=", "LOAD", "'x'", "'", "‘", "FOREACH", "GENERATE", "{", "}", "(", ")", "[",
                                    "]", ";", ",", "$0", "$p", "..", ".", "#", "AS", "int", ":", "1e", "CASE", "DEFINE",
                                    "RETURNS", "%declare", "\n", "/*", "--", "\\", "dump", "\xE2", "JOIN", "BY", "*");
  std::string text = *rc::gen::element<std::string>("", "a = ", "a = FOREACH a GENERATE ");
  for (const std::string& word : *rc::gen::container<std::vector<std::string>>(token)) text += word + " ";
  const std::string error = ErrorOf(text);
  RC_ASSERT(error == "no error" || error.starts_with("s.pig:"));
}

}  // namespace
}  // namespace sengi::pig
