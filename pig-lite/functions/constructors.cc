#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "pig-lite/functions/builtin.h"
#include "pig-lite/functions/regex.h"

namespace sengi::pig {
namespace {

using enum Type;

bool HasSpread(const Call& call) { return std::ranges::any_of(call.arguments, IsSpread); }

Result<Binding> ToTuple(const Call& call) {
  if (HasSpread(call)) {
    return BindByValue(call, {.type = kTuple},
                       [](std::vector<Value>& fields) { return Value::Tuple(std::move(fields)); });
  }
  Schema schema;
  for (const Argument& argument : call.arguments) schema.push_back(argument.field);
  return Binding{{.type = kTuple, .inner = std::move(schema)},
                 [](const Inputs& in) { return MakeTuples({in.columns.begin(), in.columns.end()}, in.rows); }};
}

// Each row's bag has one element from each column.
Result<Column> Interleave(const Inputs& in) {
  const size_t count = in.columns.size();
  std::vector<uint32_t> sources(in.rows * count);
  for (size_t i = 0; i < sources.size(); ++i) sources[i] = static_cast<uint32_t>(i % count * in.rows + i / count);
  std::vector<uint32_t> offsets(in.rows + 1);
  for (size_t row = 0; row <= in.rows; ++row) offsets[row] = static_cast<uint32_t>(row * count);
  return MakeBags(MakeTuples({Take(Concatenate(in.columns), sources)}, sources.size()), offsets);
}

Result<Binding> ToBag(const Call& call) {
  Field result{.type = kBag};
  const auto is_like_first = [&](const Argument& argument) { return SameType(argument.field, call.field(0)); };
  if (!call.arguments.empty() && !HasSpread(call) && std::ranges::all_of(call.arguments, is_like_first)) {
    Field element = call.field(0);
    element.name.clear();
    result.inner = element.type == kTuple ? element.inner : Schema{element};
    if (element.type != kTuple && element.type != kBytes) return Binding{result, Interleave};
  } else if (!HasSpread(call) && std::ranges::none_of(call.arguments, [](const Argument& argument) {
               return argument.field.type == kTuple;
             })) {
    result.inner = Schema(1);
  }
  return BindByValue(call, result, [](std::vector<Value>& items) {
    for (Value& item : items) {
      if (item.type != kTuple) item = Value::Tuple({std::move(item)});
    }
    return Value::Bag(std::move(items));
  });
}

Result<Value> MapOf(std::vector<Value>& arguments) {
  std::vector<Value> entries;
  if (arguments.size() != 1) {
    entries = std::move(arguments);
  } else if (arguments[0].type == kBag) {
    for (Value& pair : arguments[0].items) {
      if (pair.items.size() != 2) return Fail(Errc::kInvalidArgument, "each tuple of the bag needs a key and a value");
      std::ranges::move(pair.items, std::back_inserter(entries));
    }
  } else {
    return Value();
  }
  if (entries.size() % 2 != 0) return Fail(Errc::kInvalidArgument, "the last key has no value");
  Value map = Value::Map({});
  std::map<std::string, size_t> places;
  for (size_t i = 0; i < entries.size(); i += 2) {
    const Value& key = entries[i];
    if (key.type != kChars && key.type != kBytes && !key.IsNull()) {
      return Fail(Errc::kInvalidArgument, "a key must be a chararray, and this one is of type {}", NameOf(key.type));
    }
    const auto [place, is_new] = places.try_emplace(key.IsNull() ? "null" : key.text, map.items.size() + 1);
    if (is_new) map.items.insert(map.items.end(), {Value::Chars(place->first), Value()});
    map.items[place->second] = std::move(entries[i + 1]);
  }
  return map;
}

Result<Binding> ToMap(const Call& call) {
  std::optional<Type> values;
  if (call.arguments.size() == 1 && call.field(0).inner && call.field(0).inner->size() > 1) {
    values = (*call.field(0).inner)[1].type;
  }
  for (size_t i = 1; i < call.arguments.size(); i += 2) {
    values = values.value_or(call.field(i).type) == call.field(i).type ? call.field(i).type : kBytes;
  }
  Field result{.type = kMap};
  if (values.value_or(kBytes) != kBytes) result.inner = Schema{{.type = *values}};
  return BindByValue(call, result, MapOf);
}

Result<Binding> Arity(const Call& call) {
  return BindByValue(call, {.type = kInt},
                     [](std::vector<Value>& fields) { return Value::Int(static_cast<int32_t>(fields.size())); });
}

Result<Binding> PluckTuple(const Call& call) {
  if (call.options.empty() || HasSpread(call)) {
    return Fail(Errc::kInvalidArgument, "PluckTuple needs a schema, and a prefix: DEFINE pluck PluckTuple('a::');");
  }
  const bool keeps_matches = call.options.size() < 2 || AsciiLower(call.options[1]) == "true";
  BOOST_OUTCOME_TRY(auto regex, Regex::Compile(call.options[0], Regex::Anchor::kBoth));
  Matcher matcher(std::move(regex));
  Memory padded;
  Schema schema;
  std::vector<size_t> kept;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const std::string& name = call.field(i).name;
    if ((name.starts_with(call.options[0]) || matcher.Find(padded.Copy(name))) != keeps_matches) continue;
    schema.push_back(call.field(i));
    kept.push_back(i);
  }
  return Binding{{"plucked", kTuple, schema}, [kept](const Inputs& in) {
                   std::vector<Column> fields;
                   for (const size_t i : kept) fields.push_back(in[i]);
                   return MakeTuples(std::move(fields), in.rows);
                 }};
}

// Every combination of the dimensions with nulls, or for a roll-up every prefix.
template <bool kRollup>
Result<Binding> Dimensions(const Call& call) {
  constexpr size_t kMostDimensions = 20;
  if (call.arguments.size() > kMostDimensions || HasSpread(call)) {
    return Fail(Errc::kInvalidArgument, "{} takes up to {} named dimensions", call.name, kMostDimensions);
  }
  Schema schema;
  for (const Argument& argument : call.arguments) schema.push_back(argument.field);
  const Value all = call.options.empty() ? Value() : Value::Chars(call.options[0]);
  return BindByValue(call, {"dimensions", kBag, schema}, [all](std::vector<Value>& values) {
    const size_t count = values.size();
    std::vector<Value> tuples;
    for (size_t hidden = 0; hidden < size_t{1} << count; hidden = kRollup ? hidden * 2 + 1 : hidden + 1) {
      std::vector<Value>& fields = tuples.emplace_back(Value::Tuple(values)).items;
      for (size_t i = 0; i < count; ++i) {
        if (fields[i].IsNull()) fields[i] = Value::Chars("unknown");
        if ((hidden >> (count - 1 - i) & 1) != 0) fields[i] = all;
      }
    }
    return Value::Bag(std::move(tuples));
  });
}

}  // namespace

void AddConstructors(Builtins& builtins) {
  builtins.Add("TOTUPLE", {kAny}, ToTuple).Variadic().Named();
  builtins.Add("TOBAG", {kAny}, ToBag).Variadic();
  builtins.Add("TOMAP", {kAny}, ToMap).Variadic();
  builtins.Add("ARITY", {kAny}, Arity).Variadic();
  builtins.Add("PluckTuple", {kAny}, PluckTuple).Variadic();
  builtins.Add("CubeDimensions", {kChars}, Dimensions<false>).Variadic();
  builtins.Add("RollupDimensions", {kChars}, Dimensions<true>).Variadic();
}

}  // namespace sengi::pig
