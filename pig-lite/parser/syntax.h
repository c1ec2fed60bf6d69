#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "pig-lite/parser/diagnostic.h"

// The syntax tree of Pig Latin, after parameters, IMPORT and macros are expanded. No name in it is resolved yet.
// Its depth is bounded (parser/limits.h), so later stages may recurse over it.
namespace sengi::pig::syntax {

struct Name {
  std::string text;  // May hold "::".
  Location where{};
};

enum class TypeName : uint8_t {
  kUndeclared,
  kBytearray,
  kBoolean,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kBiginteger,
  kBigdecimal,
  kDatetime,
  kChararray,
  kTuple,
  kBag,
  kMap,
};

// One field of an AS clause, or the target of a cast.
struct Field {
  std::string name;  // May be empty.
  TypeName type = TypeName::kUndeclared;
  // A tuple's fields; a bag's one tuple; a map's one value. Empty for `()`, `{}` and `[]`.
  std::vector<Field> children{};
  Location where{};
};
using Schema = std::vector<Field>;

enum class ExpressionKind : uint8_t {
  // Literals. `text` holds a string with its escapes replaced, "true" or "false", or a number without its suffix.
  // Numbers have no sign (-1 is kNegate of 1) and an int or a long is known to fit.
  kNull,
  kBoolean,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kBiginteger,
  kBigdecimal,
  kString,
  // Constants made of literals alone: (1,'a'), (1), {(1),(2)}, ['k'#1]. A bag's operands are kTuple, and a map's are
  // kString keys and values in turn. With anything but literals inside, the parser gives a kCall of TOTUPLE, TOBAG or
  // TOMAP instead.
  kTuple,
  kBag,
  kMap,

  kName,      // `text`: a field, a nested alias, `group`, or a relation that is read as a scalar.
  kPosition,  // $`position`
  kStar,
  kRange,    // Two operands: kName, kPosition, or kOpenEnd for an end that is left out.
  kOpenEnd,  //
  kProject,  // operands[0].(operands[1], ...), the latter being kName or kPosition.
  kLookUp,   // operands[0]#operands[1], the latter being kString or kNull.

  kCast,  // (`type`) operands[0]
  kCall,  // `text`(operands...), with the name as written, dots included.

  kNegate,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kModulo,
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kMatches,
  kIsNull,  // IS NOT NULL is kNot of it.
  kNot,
  kAnd,          // Two or more operands, so that a long chain is not deep.
  kOr,           // Likewise.
  kIn,           // operands[0] IN (operands[1], ...)
  kConditional,  // (operands[0] ? operands[1] : operands[2])
  kCase,         // Conditions and results in turn, then the ELSE result if the count is odd. CASE x WHEN y is x == y.
};

struct Expression {
  ExpressionKind kind = ExpressionKind::kNull;
  std::string text{};
  std::vector<Expression> operands{};
  uint32_t position = 0;
  uint32_t height = 1;  // Of the tree from here down.
  std::optional<Field> type{};
  Location where{};
};

// A loader, storer or function with its constructor's arguments: PigStorage(',').
struct FunctionSpec {
  std::string name;
  std::vector<std::string> arguments{};
  Location where{};
};

struct SortKey {
  Expression column;  // kName, kPosition, kRange or kStar.
  bool descending = false;
};

struct GenerateItem {
  Expression value;
  bool flatten = false;
  Schema as{};  // Empty without AS. `AS (a, b)` has two fields; `AS a` and `AS (a)` have one.
};

// `alias = ...;` in a FOREACH block.
struct NestedStatement {
  enum class Kind : uint8_t { kExpression, kFilter, kOrder, kDistinct, kLimit, kCross, kForeach };

  Kind kind = Kind::kExpression;
  Name alias;
  std::vector<Expression> inputs{};      // kName, kPosition or a kProject of one. None for kExpression.
  Expression argument{};                 // The expression, the condition or the limit.
  std::vector<SortKey> keys{};           // kOrder
  std::vector<GenerateItem> generate{};  // kForeach
};

// The relational operators. Their inputs are in Operation::inputs.

struct Load {
  Name path;
  std::optional<FunctionSpec> loader{};
  Schema as{};
};

struct Store {
  Name path;
  std::optional<FunctionSpec> storer{};
};

struct Filter {
  Expression condition;
};

struct Foreach {
  std::vector<NestedStatement> block;
  std::vector<GenerateItem> generate;
};

// What follows BY for one input. `BY (a, b)` has two keys.
using Keys = std::vector<Expression>;

struct Group {
  struct Side {
    enum class Kind : uint8_t { kBy, kAll, kAny };
    Kind kind = Kind::kBy;
    Keys keys{};
    bool inner = false;
  };
  std::vector<Side> sides;  // One for each input.
  Name hint{};              // USING 'collected', in lower case.
};

struct Join {
  enum class Kind : uint8_t { kInner, kLeft, kRight, kFull };
  Kind kind = Kind::kInner;
  std::vector<Keys> keys{};  // One for each input.
  Name hint{};               // USING 'replicated', in lower case.
};

struct Cross {};

struct Union {
  bool on_schema = false;
};

struct Distinct {};

struct Order {
  std::vector<SortKey> keys;
};

struct Rank {
  std::vector<SortKey> keys;  // Empty without BY.
  bool dense = false;
};

struct Limit {
  Expression count;
};

struct Sample {
  Expression fraction;
};

struct Cube {
  struct Clause {
    bool rollup = false;
    std::vector<Expression> dimensions{};
  };
  std::vector<Clause> clauses;
};

// DEFINE's `command` and its clauses, or the backticks of a STREAM.
struct StreamCommand {
  struct Channel {
    std::string file;  // Empty for stdin or stdout.
    std::optional<FunctionSpec> format{};
  };
  std::string command;
  std::vector<std::string> ship{};
  std::vector<std::string> cache{};
  Channel input{};
  std::vector<Channel> outputs{};  // The first is the relation. None means stdout.
  Location where{};
};

struct Stream {
  std::variant<StreamCommand, Name> through;  // A name comes from DEFINE.
  Schema as{};
};

struct Split {
  struct Branch {
    Name alias;
    Expression condition;
  };
  std::vector<Branch> branches;
  std::optional<Name> otherwise{};
  bool otherwise_all = false;
};

struct Assert {
  Expression condition;
  std::string message{};
};

// B = A;
struct Realias {};

struct Operation;

// Where a relation is expected: an alias, "@" for the last relation, or an operator in parentheses.
struct Input {
  Name alias;  // Empty if `inline_operation` is set.
  std::shared_ptr<const Operation> inline_operation{};
};

// A statement that the planner handles. What only Apache Pig can run (MAPREDUCE, INVOKE, PARTITION BY, ORDER with
// USING) is refused by the parser, with the flag that hands the script over.
struct Operation {
  Name alias;  // Empty for STORE, SPLIT, ASSERT, `=>` and an operator in parentheses.
  std::vector<Input> inputs{};
  std::variant<Load, Store, Filter, Foreach, Group, Join, Cross, Union, Distinct, Order, Rank, Limit, Sample, Cube,
               Stream, Split, Assert, Realias>
      body{};
  std::optional<uint32_t> parallel{};
  Location where{};  // The operator's keyword.
};

struct Define {
  Name name;
  std::variant<FunctionSpec, StreamCommand> meaning;
};

// What Grunt runs itself: DUMP, DESCRIBE, EXPLAIN, SET, REGISTER, fs, run and the rest.
struct Command {
  Name verb;                // In lower case, and in full for a short form such as \d.
  std::vector<Name> words;  // Without their quotes.
};

using Statement = std::variant<Operation, Define, Command>;

}  // namespace sengi::pig::syntax
