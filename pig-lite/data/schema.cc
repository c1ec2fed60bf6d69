#include "pig-lite/data/schema.h"

#include <algorithm>

namespace sengi::pig {
namespace {

std::string DescribeFields(const Schema& schema) {
  std::string text;
  for (const Field& field : schema) {
    if (&field != schema.data()) text += ',';
    text += Describe(field);
  }
  return text;
}

std::string DescribeType(const Field& field) {
  const std::string inner = field.inner ? DescribeFields(*field.inner) : "";
  switch (field.type) {
    case Type::kTuple:
      return "(" + inner + ")";
    case Type::kBag:
      if (!field.inner && field.shown_type == Type::kBag) return "{}";  // From a function that declares no tuple.
      return "{" + (field.tuple_name.empty() ? "" : field.tuple_name + ": ") + "(" + inner + ")}";
    case Type::kMap:
      return "map[" + inner + "]";
    default:
      return std::string(NameOf(field.shown_type.value_or(field.type)));
  }
}

}  // namespace

std::string_view NameOf(Type type) {
  static constexpr std::string_view kNames[] = {"NULL",       "boolean",  "int",       "long",      "float",
                                                "double",     "datetime", "bytearray", "chararray", "biginteger",
                                                "bigdecimal", "map",      "tuple",     "bag",       "bytearray"};
  return kNames[static_cast<size_t>(type)];
}

std::string Describe(const Field& field) {
  return field.name.empty() ? DescribeType(field) : field.name + ": " + DescribeType(field);
}

std::string Describe(const Schema& schema) { return "{" + DescribeFields(schema) + "}"; }

bool SameType(const Field& a, const Field& b) {
  if (a.type != b.type || a.inner.has_value() != b.inner.has_value()) return false;
  return !a.inner || !b.inner || std::ranges::equal(*a.inner, *b.inner, SameType);
}

}  // namespace sengi::pig
