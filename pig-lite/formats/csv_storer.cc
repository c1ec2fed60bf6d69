#include <algorithm>

#include "base/text.h"
#include "pig-lite/data/print.h"
#include "pig-lite/formats/csv.h"
#include "pig-lite/formats/field_names.h"
#include "pig-lite/formats/pig_storage.h"
#include "pig-lite/functions/java_text.h"

namespace sengi::pig {
namespace {

using LineEnds = CsvOptions::LineEnds;

class CsvStorer : public Storer {
 public:
  explicit CsvStorer(CsvOptions options) : options_(options) {}

  Result<Layout> Prepare(const std::optional<Schema>& schema) override {
    Layout layout;
    if (!options_.writes_header || !schema || schema->empty()) return layout;
    for (const Field& field : WithEveryFieldNamed(*schema)) layout.header += field.name + options_.delimiter;
    layout.header.back() = '\n';
    return layout;
  }

  Result<> Encode(const Batch& rows, EncodedRows& out) const override {
    std::vector<Column> texts;
    for (const Column& column : rows.children) texts.push_back(PrintColumn(column));
    for (size_t row = 0; row < rows.size; ++row) {
      const size_t width = rows.Width(row);
      for (size_t i = 0; i < width; ++i) {
        if (i > 0) out.part.Append(options_.delimiter);
        if (texts[i].IsNull(row)) continue;
        WriteField(rows.children[i].type == Type::kMap ? JavaString(rows.children[i].At(row)) : texts[i].Text(row),
                   out.part);
        if (i + 1 == width && options_.line_ends == LineEnds::kWindows) out.part.Append('\r');
      }
      out.part.Append('\n');
    }
    return Ok();
  }

 private:
  void WriteField(std::string_view text, ByteBuffer& out) const {
    const bool quoted = std::ranges::any_of(text, [&](char byte) {
      return byte == '"' || byte == options_.delimiter || (options_.multiline && (byte == '\n' || byte == '\r'));
    });
    if (!quoted && text.find('\n') == std::string_view::npos) {
      out.Append(text);
      return;
    }
    if (quoted) out.Append('"');
    for (size_t at = 0; at < text.size(); ++at) {
      if (options_.line_ends != LineEnds::kUnchanged && text.substr(at).starts_with("\r\n")) continue;
      if (text[at] == '"') out.Append('"');
      if (text[at] == '\n' && options_.line_ends == LineEnds::kWindows) out.Append('\r');
      out.Append(text[at]);
    }
    if (quoted) out.Append('"');
  }

  CsvOptions options_;
};

}  // namespace

Result<CsvOptions> CsvOptions::Parse(std::span<const std::string> arguments) {
  constexpr std::string_view kChoices[] = {
      "NO_MULTILINE YES_MULTILINE", "NOCHANGE UNIX WINDOWS",
      "DEFAULT READ_INPUT_HEADER SKIP_INPUT_HEADER WRITE_OUTPUT_HEADER SKIP_OUTPUT_HEADER"};
  if (arguments.size() > 1 + std::size(kChoices))
    return Fail(Errc::kInvalidArgument, "CSVExcelStorage takes four arguments at most");
  CsvOptions options;
  if (!arguments.empty()) {
    BOOST_OUTCOME_TRY(options.delimiter, ParseDelimiter(arguments[0]));
  }
  for (size_t i = 1; i < arguments.size(); ++i) {
    const std::string word = AsciiLower(arguments[i]);
    const std::string choices = AsciiLower(kChoices[i - 1]);
    if (std::ranges::count(Split(choices, ' '), word) == 0) {
      return Fail(Errc::kInvalidArgument, "argument {} of CSVExcelStorage is '{}', but must be one of {}", i + 1,
                  Printable(arguments[i]), kChoices[i - 1]);
    }
    options.multiline |= word == "yes_multiline";
    options.skips_header |= word == "skip_input_header";
    options.writes_header |= word == "write_output_header";
    if (word == "unix" || word == "windows") options.line_ends = word == "unix" ? LineEnds::kUnix : LineEnds::kWindows;
  }
  return options;
}

Result<std::shared_ptr<Storer>> MakeCsvExcelStorer(std::span<const std::string> arguments) {
  BOOST_OUTCOME_TRY(const CsvOptions options, CsvOptions::Parse(arguments));
  return std::make_shared<CsvStorer>(options);
}

}  // namespace sengi::pig
