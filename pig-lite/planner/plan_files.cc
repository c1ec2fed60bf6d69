// LOAD, STORE and STREAM.

#include "base/text.h"
#include "client/glob.h"
#include "pig-lite/planner/plan_operators.h"
#include "pig-lite/planner/types.h"

namespace sengi::pig {
namespace {

template <class T>
Result<T> At(const Location& where, Result<T> result) {
  if (!result) return Locate(where, result.error());
  return result;
}

syntax::FunctionSpec Format(const Statement& statement, const std::optional<syntax::FunctionSpec>& given,
                            std::string_view default_key) {
  const std::string name = statement.names.environment->properties.Find(default_key).value_or("PigStorage");
  return statement.names.Resolve(given.value_or(syntax::FunctionSpec{.name = name, .where = statement.where()}));
}

// The working folder's name is not a pattern.
Result<std::string> AbsoluteLocation(const Environment& environment, std::string_view location) {
  std::string absolute;
  for (const std::string& part : SplitLocation(location)) {
    BOOST_OUTCOME_TRY(const client::Uri written, client::Uri::Parse(part));
    BOOST_OUTCOME_TRY(client::Location resolved, environment.Resolve(part));
    if (!written.IsAbsolute() && written.scheme.empty()) {
      BOOST_OUTCOME_TRY(const client::Location folder, environment.Resolve("."));
      std::string escaped;
      for (const char next : client::EscapeGlob(folder.path)) escaped += next == ',' ? "{\\,}" : std::string(1, next);
      resolved.path = client::NormalizePath(client::JoinPath(escaped, written.path));
    }
    absolute += (absolute.empty() ? "" : ",") + resolved.ToUri().ToString();
  }
  return absolute;
}

// A source gives bytearrays, in the schema's width.
NodePtr Typed(Node source, const std::optional<Schema>& schema) {
  if (!schema) return Make(std::move(source));
  Schema& raw = source.schema.emplace();
  for (const Field& field : *schema) raw.push_back({field.name});
  return Conformed(Make(std::move(source)), *schema);
}

Result<std::optional<Codec>> OutputCodec(const Config& properties, std::string_view folder) {
  if (AsciiLower(properties.Find("output.compression.enabled").value_or("")) == "true") {
    const std::string name = properties.Find("output.compression.codec").value_or("");
    if (const std::optional<Codec> codec = CodecOfJavaClass(name)) return codec;
    return Fail(Errc::kInvalidArgument, "output.compression.codec is '{}', not a class such as {}", Printable(name),
                "org.apache.hadoop.io.compress.GzipCodec");
  }
  if (folder.ends_with(".gz")) return Codec::kGzip;
  if (folder.ends_with(".bz2") || folder.ends_with(".bz")) return Codec::kBzip2;
  return std::optional<Codec>();
}

}  // namespace

NodePtr Conformed(const NodePtr& input, const Schema& schema) {
  Expressions fields;
  for (uint32_t index = 0; index < schema.size(); ++index) {
    Expression field = *FieldOfRow(input->schema, index);
    field.field.name = schema[index].name;
    fields.push_back(CastTo(Make(std::move(field)), schema[index]));
  }
  return Project(input, std::move(fields), schema);
}

Result<NodePtr> Plan(const Statement& statement, const syntax::Load& load) {
  const syntax::FunctionSpec format = Format(statement, load.loader, "pig.default.load.func");
  LoadSpec spec;
  BOOST_OUTCOME_TRY(spec.loader, At(format.where, statement.names.catalog->MakeLoader(format)));
  BOOST_OUTCOME_TRY(spec.location, At(load.path.where, AbsoluteLocation(*statement.names.environment, load.path.text)));
  BOOST_OUTCOME_TRY(spec.schema, At(load.path.where, spec.loader->FindSchema(spec.location)));
  if (!load.as.empty()) {
    BOOST_OUTCOME_TRY(spec.schema, Declare(load.as, spec.schema, statement.where()));
  }
  BOOST_OUTCOME_TRY(CheckNamesDiffer(spec.schema.value_or(Schema{}), statement.where()));
  return Typed({.load = std::make_shared<LoadSpec>(spec), .where = load.path.where}, spec.schema);
}

Result<NodePtr> Plan(const Statement& statement, const syntax::Store& store) {
  const Environment& environment = *statement.names.environment;
  const syntax::FunctionSpec format = Format(statement, store.storer, "pig.default.store.func");
  BOOST_OUTCOME_TRY(const std::shared_ptr<Storer> storer,
                    At(format.where, statement.names.catalog->MakeStorer(format)));
  StoreSpec spec{storer};
  BOOST_OUTCOME_TRY(spec.layout, At(format.where, storer->Prepare(statement.input().node->schema)));
  BOOST_OUTCOME_TRY(spec.folder, At(store.path.where, environment.Resolve(store.path.text)));
  if (spec.layout.is_text) {
    BOOST_OUTCOME_TRY(spec.codec, At(statement.where(), OutputCodec(environment.properties, spec.folder.path)));
  }
  // Other storers rely on the schema's width and types.
  const NodePtr& rows = format.name.ends_with("PigStorage") ? statement.input().Printed() : statement.input().node;
  return Make({.kind = NodeKind::kStore,
               .inputs = {rows},
               .store = std::make_shared<StoreSpec>(std::move(spec)),
               .where = store.path.where});
}

Result<NodePtr> Plan(const Statement& statement, const syntax::Stream& stream) {
  const auto* command = std::get_if<syntax::StreamCommand>(&stream.through);
  if (const auto* name = std::get_if<syntax::Name>(&stream.through)) {
    const auto found = statement.names.definitions.find(name->text);
    if (found != statement.names.definitions.end())
      command = std::get_if<syntax::StreamCommand>(&found->second.meaning);
    if (command == nullptr) {
      return ErrorAt(name->where, fmt::format("no command is defined as `{}`", name->text),
                     "put the command in backticks, or DEFINE it first");
    }
  }
  Node node{.kind = NodeKind::kStream,
            .inputs = {statement.input().Printed()},
            .text = command->command,
            .where = statement.where()};
  BOOST_OUTCOME_TRY(node.stream, At(statement.where(), statement.names.catalog->MakeStream(*command)));
  return Typed(std::move(node), stream.as.empty() ? std::nullopt : std::optional(SchemaOf(stream.as)));
}

}  // namespace sengi::pig
