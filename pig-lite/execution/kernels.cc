#include "pig-lite/execution/kernels.h"

#include <algorithm>
#include <cmath>

#include "pig-lite/data/big_number.h"
#include "pig-lite/data/column_builder.h"
#include "pig-lite/data/dispatch.h"
#include "pig-lite/data/order.h"
#include "pig-lite/execution/key_bytes.h"

namespace sengi::pig {
namespace {

constexpr std::string_view kDivisionByZero = "a division by zero gave null";

template <class Out, class In, class Operation>
Column Map(Type type, const Column& a, const Column& b, Operation operation) {
  ColumnWriter<Out> out(type, a.size);
  std::transform(a.Values<In>(), a.Values<In>() + a.size, b.Values<In>(), out.values(), operation);
  return WithNulls(WithNulls(out.Finish(), a.nulls), b.nulls);
}

// Integers wrap, as unsigned ones do.
template <class T>
auto Wrapping(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::make_unsigned_t<T>>(value);
  } else {
    return value;
  }
}

template <class T>
Result<Column> Divide(Op op, const Column& a, const Column& b, Warnings& warnings) {
  ColumnWriter<T> out(a.type, a.size);
  uint64_t zeros = 0;
  for (size_t row = 0; row < a.size; ++row) {
    const T x = a.Values<T>()[row];
    const T y = b.Values<T>()[row];
    if (a.IsNull(row) || b.IsNull(row)) {
      out.SetNull(row);
    } else if (y == 0 && !std::signbit(y)) {
      out.SetNull(row);
      ++zeros;
    } else if constexpr (!std::is_integral_v<T>) {
      out.Set(row, x / y);
    } else if (y == -1) {  // The least integer would trap.
      out.Set(row, op == Op::kDivide ? static_cast<T>(-Wrapping(x)) : 0);
    } else {
      out.Set(row, op == Op::kDivide ? x / y : x % y);
    }
  }
  if (zeros != 0 && op == Op::kModulo) return Fail(Errc::kInvalidArgument, "the divisor of % is zero");
  warnings.Add(kDivisionByZero, zeros);
  return out.Finish();
}

BigNumber ApplyToBig(Op op, Type type, const BigNumber& x, const BigNumber& y) {
  constexpr int32_t kLeastQuotientScale = 6;
  switch (op) {
    case Op::kNegate:
      return -x;
    case Op::kAdd:
      return x + y;
    case Op::kSubtract:
      return x + -y;
    case Op::kMultiply:
      return x * y;
    case Op::kModulo:
      return {((x.unscaled % y.unscaled) + y.unscaled) % y.unscaled};
    default:
      if (type == Type::kBigInteger) return {x.unscaled / y.unscaled};
      return Divide(x, y, std::max(kLeastQuotientScale, x.scale + y.Precision() + 1));
  }
}

Result<Column> BigArithmetic(Op op, const Column& a, const Column& b, Warnings& warnings) {
  TextWriter out(a.type, a.size);
  for (size_t row = 0; row < a.size; ++row) {
    if (a.IsNull(row) || b.IsNull(row)) {
      out.SetNull(row);
      continue;
    }
    const BigNumber y = BigNumber::Of(b.Text(row));
    if (op == Op::kModulo && y.unscaled <= 0) return Fail(Errc::kInvalidArgument, "the divisor of % is not above zero");
    if (op == Op::kDivide && y.unscaled == 0) {
      out.SetNull(row);
      warnings.Add(kDivisionByZero);
    } else {
      out.SetCopy(row, ApplyToBig(op, a.type, BigNumber::Of(a.Text(row)), y).ToString());
    }
  }
  return out.Finish();
}

template <class T, class Less, class Equal>
Column CompareBy(Op op, const Column& a, const Column& b, Less less, Equal equal) {
  if (op == Op::kEqual || op == Op::kNotEqual) {
    const bool is_negated = op == Op::kNotEqual;
    return Map<uint8_t, T>(Type::kBoolean, a, b, [=](T x, T y) { return equal(x, y) != is_negated; });
  }
  const bool is_swapped = op == Op::kGreater || op == Op::kLessOrEqual;
  const bool is_negated = op == Op::kLessOrEqual || op == Op::kGreaterOrEqual;
  return Map<uint8_t, T>(Type::kBoolean, is_swapped ? b : a, is_swapped ? a : b,
                         [=](T x, T y) { return less(x, y) != is_negated; });
}

Column CompareValues(Op op, const Column& a, const Column& b) {
  ColumnWriter<int32_t> orders(Type::kInt, a.size);
  for (size_t row = 0; row < a.size; ++row) {
    if (a.IsNull(row) || b.IsNull(row)) {
      orders.SetNull(row);
    } else {
      orders.Set(row, Compare(a.At(row), b.At(row)));
    }
  }
  return CompareColumns(op, orders.Finish(), MakeConstant(Value::Int(0), {}, a.size));
}

}  // namespace

Result<Column> Arithmetic(Op op, const Column& a, const Column& b, Warnings& warnings) {
  if (IsBigNumber(a.type)) return BigArithmetic(op, a, b, warnings);
  return WithNumberType(a.type, [&]<class T>(T) -> Result<Column> {
    switch (op) {
      case Op::kNegate:
        return Map<T, T>(a.type, a, b, [](T x, T /*y*/) { return static_cast<T>(-Wrapping(x)); });
      case Op::kAdd:
        return Map<T, T>(a.type, a, b, [](T x, T y) { return static_cast<T>(Wrapping(x) + Wrapping(y)); });
      case Op::kSubtract:
        return Map<T, T>(a.type, a, b, [](T x, T y) { return static_cast<T>(Wrapping(x) - Wrapping(y)); });
      case Op::kMultiply:
        return Map<T, T>(a.type, a, b, [](T x, T y) { return static_cast<T>(Wrapping(x) * Wrapping(y)); });
      default:
        return Divide<T>(op, a, b, warnings);
    }
  });
}

Column CompareColumns(Op op, const Column& a, const Column& b) {
  using Text = std::string_view;
  if (a.type == b.type && IsMachineNumber(a.type)) {
    return WithNumberType(a.type, [&]<class T>(T) {
      return CompareBy<T>(
          op, a, b, [](T x, T y) { return OrderedBits(x) < OrderedBits(y); },
          [](T x, T y) { return OrderedBits(x) == OrderedBits(y); });
    });
  }
  if (a.type == b.type && (a.type == Type::kBytes || a.type == Type::kChars)) {
    const bool is_utf16 = a.type == Type::kChars;
    return CompareBy<Text>(
        op, a, b, [=](Text x, Text y) { return is_utf16 ? CompareUtf16(x, y) < 0 : x < y; },
        [](Text x, Text y) { return SameBytes(x, y); });
  }
  if (a.type == b.type && a.type == Type::kDateTime) {
    return CompareBy<DateTime>(
        op, a, b, [](DateTime x, DateTime y) { return x.epoch_millis < y.epoch_millis; },
        [](DateTime x, DateTime y) { return x.epoch_millis == y.epoch_millis; });
  }
  return CompareValues(op, a, b);
}

Column IsNull(const Column& column) {
  if (column.nulls == nullptr) return MakeConstant(Value::Boolean(false), {}, column.size);
  return {.type = Type::kBoolean, .size = column.size, .values = column.nulls, .memory = column.memory};
}

Column Not(const Column& column) {
  return Map<uint8_t, uint8_t>(Type::kBoolean, column, column, [](uint8_t x, uint8_t /*y*/) { return x ^ 1; });
}

}  // namespace sengi::pig
