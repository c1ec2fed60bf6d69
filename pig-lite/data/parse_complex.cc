#include "pig-lite/data/parse_complex.h"

#include <string>
#include <unordered_map>

#include "pig-lite/data/cast.h"

namespace sengi::pig {
namespace {

// Like Pig, it passes over whatever lies between the brackets and commas that it looks for.
class ComplexParser {
 public:
  explicit ComplexParser(std::string_view text) : rest_(text) {}

  std::optional<Value> Parse(const Field& field) {
    Value value = Complex(field);
    return is_malformed_ ? std::nullopt : std::optional(std::move(value));
  }

 private:
  // Takes the text up to one of `stops`, and that character, which is left in `stop_`.
  std::string_view TakeUntil(std::string_view stops) { return TakeUpTo(rest_.find_first_of(stops)); }

  std::string_view TakeUpTo(size_t end) {
    if (end >= rest_.size()) {
      is_malformed_ = true;
      rest_ = {};
      return {};
    }
    const std::string_view taken = rest_.substr(0, end);
    stop_ = rest_[end];
    rest_.remove_prefix(end + 1);
    return taken;
  }

  // The same for a comma or `close` that is not inside further brackets.
  std::string_view TakeBalanced(char close) {
    constexpr std::string_view kOpening = "([{";
    constexpr std::string_view kClosing = ")]}";
    std::string awaited;
    size_t end = 0;
    for (; end < rest_.size(); ++end) {
      const char next = rest_[end];
      if (awaited.empty() && (next == ',' || next == close)) break;
      if (const size_t kind = kOpening.find(next); kind != std::string_view::npos) {
        awaited += kClosing[kind];
      } else if (!awaited.empty() && awaited.back() == next) {
        awaited.pop_back();
      } else if (kClosing.find(next) != std::string_view::npos && (awaited.empty() || close == ')')) {
        is_malformed_ = true;
      }
    }
    return TakeUpTo(end);
  }

  Value Complex(const Field& field) {
    if (field.type == Type::kBag) return Bag(field);
    return field.type == Type::kMap ? Map(field) : Tuple(field);
  }

  Value Tuple(const Field& field) {
    if (const size_t start = rest_.find_first_of("(}"); start != std::string_view::npos && rest_[start] == '}') {
      rest_.remove_prefix(start);
      return {};
    }
    TakeUntil("(");
    Value tuple = Value::Tuple({});
    if (!field.inner) {
      while (!is_malformed_ && stop_ != ')') tuple.items.push_back(Value::Bytes(TakeBalanced(')')));
      return tuple;
    }
    for (const Field& inner : *field.inner) {
      if (IsComplex(inner.type)) tuple.items.push_back(Complex(inner));
      const std::string_view text = TakeUntil(&inner == &field.inner->back() ? ")" : ",");
      if (!IsComplex(inner.type)) tuple.items.push_back(Value::Bytes(text));
    }
    return tuple;
  }

  Value Bag(const Field& field) {
    TakeUntil("{");
    Value bag = Value::Bag({});
    while (!is_malformed_ && stop_ != '}') {
      if (Value tuple = Tuple(field); !tuple.IsNull()) bag.items.push_back(std::move(tuple));
      TakeUntil(",}");
    }
    return bag;
  }

  Value Map(const Field& field) {
    TakeUntil("[");
    Value map = Value::Map({});
    if (rest_.starts_with(']')) TakeUpTo(0);
    std::unordered_map<std::string_view, size_t> places;
    while (!is_malformed_ && stop_ != ']') {
      const std::string_view key = TakeUntil("#");
      const std::string_view text = TakeBalanced(']');
      Value value = text.empty() ? Value{} : Value::Bytes(text);
      if (!text.empty() && field.inner && IsComplex(field.inner->front().type)) {
        ComplexParser inner(text);
        value = inner.Complex(field.inner->front());
        is_malformed_ = is_malformed_ || inner.is_malformed_;
      }
      is_malformed_ = is_malformed_ || key.empty();
      const auto [place, is_new] = places.emplace(key, map.items.size() + 1);
      if (is_new) map.items.insert(map.items.end(), {Value::Chars(RepairUtf8(key)), Value{}});
      map.items[place->second] = std::move(value);
    }
    return map;
  }

  std::string_view rest_;
  char stop_ = 0;
  bool is_malformed_ = false;
};

}  // namespace

std::optional<Value> ParseComplex(std::string_view text, const Field& field) {
  return ComplexParser(text).Parse(field);
}

}  // namespace sengi::pig
