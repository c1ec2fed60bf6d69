#include "pig-lite/formats/pig_storage.h"

#include <algorithm>

#include "base/text.h"
#include "pig-lite/data/column_builder.h"
#include "pig-lite/data/print.h"
#include "pig-lite/data/tuples.h"
#include "pig-lite/formats/schema_file.h"
#include "pig-lite/formats/separator_check.h"
#include "pig-lite/formats/split_fields.h"

namespace sengi::pig {
namespace {

struct Options {
  enum class Tag : uint8_t { kNone, kFile, kPath };

  char delimiter = '\t';
  bool stores_schema = false;
  bool ignores_schema = false;
  bool overwrite = false;
  Tag tag = Tag::kNone;
};

Result<Options> ParseOptions(std::span<const std::string> arguments) {
  if (arguments.size() > 2) return Fail(Errc::kInvalidArgument, "PigStorage takes a delimiter and a string of options");
  Options options;
  if (!arguments.empty()) {
    BOOST_OUTCOME_TRY(options.delimiter, ParseDelimiter(arguments[0]));
  }
  std::string_view previous;
  for (const std::string_view word : Split(arguments.size() == 2 ? std::string_view(arguments[1]) : "", ' ')) {
    const std::string_view option = word.starts_with("--") ? word.substr(1) : word;
    if (option == "-schema") {
      options.stores_schema = true;
    } else if (option == "-noschema") {
      options.ignores_schema = true;
    } else if (option == "-tagFile" || option == "-tagsource") {
      options.tag = Options::Tag::kFile;
    } else if (option == "-tagPath") {
      options.tag = Options::Tag::kPath;
    } else if (previous == "-overwrite" && !option.starts_with('-')) {
      options.overwrite = AsciiLower(option) == "true";
    } else if (option.starts_with('-') && option != "-overwrite") {
      return Fail(Errc::kInvalidArgument,
                  "PigStorage has no option {}; it has -schema, -noschema, -tagFile, -tagPath and -overwrite true",
                  Printable(option));
    }
    if (!option.empty()) previous = option;
  }
  return options;
}

// Apache Pig would put each whole line in the first field, and say nothing. If the delimiter does occur, as decimal
// commas do, the rows are split as Apache's are, with a warning.
Result<> CheckDelimiter(const Lines& lines, char delimiter, size_t fields, std::string_view file, Warnings& warnings) {
  const std::optional<OtherSeparator> other = FindOtherSeparator(
      lines.text, {.delimiter = delimiter, .schema_fields = fields, .record_delimiter = lines.record_delimiter});
  if (!other) return Ok();
  if (other->delimiter_occurs) {
    std::string_view rest = lines.text;
    warnings.Add(fmt::format("a file's lines fit the schema when split at '{}', not at '{}'",
                             SpellSeparator(other->separator), SpellSeparator(delimiter)),
                 TakeLine(rest, lines.record_delimiter), "another delimiter");
    return Ok();
  }
  return Fail(Errc::kInvalidArgument,
              "{0} is separated by '{1}', not by '{2}': its first lines have no '{2}', and '{1}' gives the {3} fields "
              "of the schema. Load it USING {4}('{1}')",
              Printable(file), SpellSeparator(other->separator), SpellSeparator(delimiter), fields,
              other->has_quotes ? "CSVExcelStorage" : "PigStorage");
}

std::string RecordDelimiter(const Environment& environment) {
  return environment.properties.Unexpanded("textinputformat.record.delimiter").value_or("");
}

class PigStorageLoader : public Loader {
 public:
  PigStorageLoader(const Environment& environment, Options options) : environment_(environment), options_(options) {}

  [[nodiscard]] Result<std::optional<Schema>> FindSchema(const std::string& location) const override {
    if (options_.ignores_schema) return std::optional<Schema>();
    BOOST_OUTCOME_TRY(std::optional<Schema> schema, ReadSchemaFile(environment_, location));
    if (schema && options_.tag != Options::Tag::kNone) {
      const char* name = options_.tag == Options::Tag::kFile ? "INPUT_FILE_NAME" : "INPUT_FILE_PATH";
      schema->insert(schema->begin(), {name, Type::kChars});
    }
    return schema;
  }

  [[nodiscard]] Result<std::unique_ptr<Scan>> Open(const InputFile& file, const ScanRequest& request) const override {
    std::optional<Value> tag;
    ScanRequest own = request;
    if (options_.tag != Options::Tag::kNone) {
      const client::Uri uri = file.location.ToUri();
      tag = Value::Bytes(options_.tag == Options::Tag::kFile ? std::string(uri.Name()) : uri.ToString());
      if (own.schema) own.schema->erase(own.schema->begin());
      if (own.used_fields) {
        std::erase(*own.used_fields, 0);
        for (uint32_t& field : *own.used_fields) --field;
      }
    }
    const auto parse = [own, tag, delimiter = options_.delimiter, name = file.name](
                           const Lines& lines, const BatchSink& sink, Warnings& warnings) -> Result<> {
      if (lines.starts_file && own.schema) {
        BOOST_OUTCOME_TRY(CheckDelimiter(lines, delimiter, own.schema->size(), name, warnings));
      }
      if (!tag) return SplitFields(lines, delimiter, own, sink);
      return SplitFields(lines, delimiter, own, [&](const Batch& rows) {
        return sink(JoinTuples(MakeTuples({MakeConstant(*tag, {}, rows.size)}, rows.size), rows));
      });
    };
    return ScanLines(file, parse, RecordDelimiter(environment_));
  }

 private:
  const Environment& environment_;
  Options options_;
};

class PigStorageStorer : public Storer {
 public:
  explicit PigStorageStorer(Options options) : options_(options) {}

  Result<Layout> Prepare(const std::optional<Schema>& schema) override {
    Layout layout{.overwrite = options_.overwrite};
    if (options_.stores_schema && schema) {
      layout.side_files[kSchemaFileName] = SchemaFileText(*schema);
      std::string& header = layout.side_files[".pig_header"];
      for (size_t i = 0; i < schema->size(); ++i) {
        header += (*schema)[i].name.empty() ? fmt::format("${}", i) : (*schema)[i].name;
        header += i + 1 < schema->size() ? options_.delimiter : '\n';
      }
    }
    return layout;
  }

  Result<> Encode(const Batch& rows, EncodedRows& out) const override {
    PrintRows(rows, options_.delimiter, out.part);
    return Ok();
  }

 private:
  Options options_;
};

Result<> ParseWholeLines(const Lines& lines, const BatchSink& sink, Warnings& /*warnings*/) {
  if (lines.record_delimiter.empty()) {
    return SplitFields(lines, '\n', {}, [&](Batch rows) {
      rows.children[0].nulls = nullptr;  // An empty line is an empty text.
      return sink(rows);
    });
  }
  TextBuilder records(Type::kBytes);
  records.memory().Keep(lines.memory);
  for (std::string_view rest = lines.text; !rest.empty();) records.Append(TakeLine(rest, lines.record_delimiter));
  const size_t rows = records.size();
  return sink(MakeTuples({records.Finish()}, rows));
}

class TextLoader : public Loader {
 public:
  explicit TextLoader(const Environment& environment) : environment_(environment) {}

  [[nodiscard]] Result<std::unique_ptr<Scan>> Open(const InputFile& file,
                                                   const ScanRequest& /*request*/) const override {
    return ScanLines(file, ParseWholeLines, RecordDelimiter(environment_));
  }

 private:
  const Environment& environment_;
};

}  // namespace

Result<char> ParseDelimiter(std::string_view text) {
  if (text.size() >= 2 && text.starts_with('\'') && text.ends_with('\'')) text = text.substr(1, text.size() - 2);
  std::optional<uint32_t> code;
  if (text.size() == 1) {
    code = text[0];
  } else if (text == "\\t") {
    code = '\t';
  } else if (text.starts_with("\\x") || text.starts_with("\\u")) {
    code = ParseInteger<uint32_t>(text.substr(2), text[1] == 'x' ? 16 : 10);
  } else if (!text.empty() && static_cast<size_t>(std::countl_one(static_cast<uint8_t>(text[0]))) == text.size()) {
    // Pig keeps the low byte of a character beyond ASCII.
    code = (text[text.size() - 2] << 6) | (text.back() & 0x3F);
  }
  if (code) return static_cast<char>(*code);
  return Fail(Errc::kInvalidArgument, "the delimiter must be a single character, not '{}'", Printable(text));
}

Result<std::shared_ptr<Loader>> MakePigStorageLoader(const Environment& environment,
                                                     std::span<const std::string> arguments) {
  BOOST_OUTCOME_TRY(const Options options, ParseOptions(arguments));
  return std::make_shared<PigStorageLoader>(environment, options);
}

Result<std::shared_ptr<Storer>> MakePigStorageStorer(std::span<const std::string> arguments) {
  BOOST_OUTCOME_TRY(const Options options, ParseOptions(arguments));
  return std::make_shared<PigStorageStorer>(options);
}

Result<std::shared_ptr<Loader>> MakeTextLoader(const Environment& environment) {
  return std::make_shared<TextLoader>(environment);
}

}  // namespace sengi::pig
